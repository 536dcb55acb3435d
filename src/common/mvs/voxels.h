/* Numbers the cubes of a grid in the order in which points first fall into them. */
#pragma once

#include "base/linear.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t cell[3];
    uint32_t number; /* from 1; 0 marks a free slot */
} VoxelSlot;

/* Set the first two members and zero the rest. Free `slots`. */
typedef struct {
    Vec3 corner;
    double size;
    VoxelSlot *slots;
    size_t capacity, count;
} Voxels;

/* From 0. A new cube gets the number that `count` had. */
size_t voxel_number(Voxels *voxels, Vec3 point);
