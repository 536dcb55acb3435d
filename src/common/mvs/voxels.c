#include "mvs/voxels.h"

#include "base/memory.h"

#include <string.h>

/* Cubes that lie close get slots that lie close, for points come in runs along a surface. */
static VoxelSlot *find_slot(const Voxels *voxels, const int32_t cell[3])
{
    uint32_t x = cell[0], y = cell[1], z = cell[2];
    uint64_t block = (x >> 1) * 0x9e3779b97f4a7c15U + (y >> 1) * 0xc2b2ae3d27d4eb4fU +
                     (z >> 1) * 0x165667b19e3779f9U;
    for (size_t at = (block ^ block >> 32) + (x & 1) + 2 * (y & 1) + 4 * (z & 1);; at++) {
        VoxelSlot *slot = &voxels->slots[at & (voxels->capacity - 1)];
        if (!slot->number || memcmp(slot->cell, cell, sizeof slot->cell) == 0)
            return slot;
    }
}

static void enlarge(Voxels *voxels)
{
    Voxels old = *voxels;
    voxels->capacity = MAX(2 * old.capacity, 1024);
    voxels->slots = allocate_pixels(voxels->capacity, sizeof *voxels->slots);
    memset(voxels->slots, 0, voxels->capacity * sizeof *voxels->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].number)
            *find_slot(voxels, old.slots[i].cell) = old.slots[i];
    free(old.slots);
}

/* The grid repeats after 2^32 cubes. */
static int32_t cell_of(double cubes)
{
    return fabs(cubes) < 0x1p62 ? (int32_t)((int64_t)cubes - (cubes < (double)(int64_t)cubes)) : 0;
}

size_t voxel_number(Voxels *voxels, Vec3 point)
{
    if (2 * voxels->count >= voxels->capacity)
        enlarge(voxels);
    Vec3 at = vec_scale(vec_subtract(point, voxels->corner), 1 / voxels->size);
    VoxelSlot wanted = {{cell_of(at.x), cell_of(at.y), cell_of(at.z)}, (uint32_t)voxels->count + 1};
    VoxelSlot *slot = find_slot(voxels, wanted.cell);
    if (!slot->number) {
        *slot = wanted;
        voxels->count++;
    }
    return slot->number - 1;
}
