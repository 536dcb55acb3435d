/* Fusion: one cloud from the filtered maps of all views. */
#pragma once

#include "mvs/fuse/cloud.h"
#include "mvs/scene.h"

/* Uses up the views' rasters. A cloud with no point is a failure, which says why. */
bool fuse_scene(Scene *scene, const CommonOptions *options, Cloud *cloud);
