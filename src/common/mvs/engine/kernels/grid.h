/* Addressing within a level's arrays. A kernel works on the LANES pixels from column x on. Lanes
 * past the last column compute on padding; loads to the side may stray into it and must be masked.
 */
#pragma once

#include "lanes/lanes.h"
#include "mvs/engine/arguments.h"

KERNEL int clamp_index(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

KERNEL ptrdiff_t grid_at(Grid grid, int x, int y)
{
    return (ptrdiff_t)y * grid.pitch + x;
}

KERNEL ptrdiff_t grid_layer(Grid grid, int layer)
{
    return (ptrdiff_t)layer * grid.height * grid.pitch;
}

KERNEL vint in_grid(Grid grid, int x, int y)
{
    vint column = x + lane_index();
    return (column >= 0) & (column < (y >= 0 && y < grid.height ? grid.width : 0));
}

/* Where to load a neighbour from, whether or not it lies in the grid. */
KERNEL ptrdiff_t grid_near(Grid grid, int x, int y)
{
    return grid_at(grid, LANES == 1 ? clamp_index(x, grid.width) : x, clamp_index(y, grid.height));
}

KERNEL vfloat load_share(const uint8_t *from)
{
    return to_float(load_bytes(from)) * (1.0F / 255);
}

KERNEL void store_share(uint8_t *to, vfloat share)
{
    store_bytes(to, to_int(clamp(share, 0, 1) * 255.0F + 0.5F));
}

/* The upper 16 bits of a float, rounded. */
KERNEL vuint upper_half(vfloat value)
{
    return ((vuint)to_bits(value) + 0x8000) >> 16;
}

KERNEL vfloat from_upper_half(vint half)
{
    return from_bits((vint)((vuint)half << 16));
}

KERNEL vint is_unmasked(vint reference)
{
    return (reference & 255) != 0;
}

KERNEL vfloat colour_distance(vint reference, vint other)
{
    return to_float(byte_distance(reference, other));
}

/* A bell of the given width that is cheaper than a Gaussian: (1 - x^2 / 8 sigma^2)^4. */
KERNEL vfloat bell(vfloat x, float sigma)
{
    return square(square(maximum(1.0F - x * x * (0.125F / (sigma * sigma)), splat(0))));
}

/* Random numbers depend on the seed and the pixel alone. */
KERNEL vuint random_state(uint32_t seed, int x, int y)
{
    return scramble((vuint)(x + lane_index()) + ((uint32_t)y << 16)) ^ seed;
}
