/* What some views need of a stream: themselves and their sources. */
#pragma once

#include "mvs/scene.h"

/* Writes a stream of them. */
bool pick_views(const Scene *scene, const CommonOptions *options, Output *output);
/* Writes a line for each chosen view: its number, from 1, then those of its sources. */
bool list_needs(const Scene *scene, const CommonOptions *options, FILE *file);
