/* Finds sparse points for views whose poses are known. */
#pragma once

#include "mvs/tracks.h"

/* Adds points for the listed views, and indexes the tracks. */
bool match_views(const Scene *scene, const Vec3 *centres, List views, Tracks *tracks);
