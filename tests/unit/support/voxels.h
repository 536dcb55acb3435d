/* A tiny random clip in which each voxel is an atom of its own. */
#pragma once

#include "base/random.h"
#include "vseg/learn/regressor.h"
#include "vseg/window.h"

enum { VOXEL_SIDE = 6, VOXEL_FRAMES = 3, VOXEL_MEMBERS = 3 };

typedef struct {
    Frame *frames[VOXEL_FRAMES];
    Volume volume;
    Parameters parameters;
} Voxels;

/* The first member works frame by frame, and the last leaves some voxels unlabelled. */
Voxels voxels_new(int seed);
void voxels_free(Voxels *voxels);
