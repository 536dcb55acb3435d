/* Moving a level's state to its transpose, and to the next finer level. Where there are several
 * layers, the row counts through one after another. */
#pragma once

#include "mvs/engine/kernels/plane.h"

KERNEL ptrdiff_t transposed_at(const CopyArguments *a, int x, int row)
{
    return grid_layer(a->from_grid, row / a->to_grid.height) +
           grid_at(a->from_grid, row % a->to_grid.height, x);
}

KERNEL void transpose_floats(const CopyArguments *a, int x, int row)
{
    const float *from = (const float *)a->from + transposed_at(a, x, row);
    store((float *)a->to + grid_at(a->to_grid, x, row),
          load_spaced(from, a->from_grid.pitch, a->to_grid.width - x));
}

KERNEL void transpose_bytes(const CopyArguments *a, int x, int row)
{
    const uint8_t *from = (const uint8_t *)a->from + transposed_at(a, x, row);
    store_bytes((uint8_t *)a->to + grid_at(a->to_grid, x, row),
                load_bytes_spaced(from, a->from_grid.pitch, a->to_grid.width - x));
}

/* The slopes change places. */
KERNEL void transpose_surface(const ResampleArguments *a, int x, int y)
{
    for (int i = x; i < x + LANES && i < a->to_grid.width; i++) {
        ptrdiff_t from = grid_at(a->from_grid, y, i), to = grid_at(a->to_grid, i, y);
        uint32_t slopes = (uint32_t)a->from.slopes[from];
        a->to.disparity[to] = a->from.disparity[from];
        a->to.slopes[to] = (int32_t)(slopes << 16 | slopes >> 16);
        a->to.firmness[to] = a->from.firmness[from];
    }
}

/* Lane i gets the value of lane (i + odd) / 2. */
KERNEL vfloat spread(vfloat value, int odd)
{
    return shuffle(value, (lane_index() + odd) >> 1);
}

KERNEL void enlarge_bytes(const CopyArguments *a, int x, int row)
{
    const uint8_t *from = (const uint8_t *)a->from +
                          grid_layer(a->from_grid, row / a->to_grid.height) +
                          grid_at(a->from_grid, x / 2, row % a->to_grid.height / 2);
    store_bytes((uint8_t *)a->to + grid_at(a->to_grid, x, row),
                to_int(spread(to_float(load_bytes(from)), 0)));
}

typedef struct {
    Plane plane;
    vfloat firmness, misfit;
} Parent;

/* One of the four coarse pixels around a fine one, with its plane in the fine one's terms. */
KERNEL Parent parent_of(const ResampleArguments *a, int x, int y, int right, int below)
{
    int left = x - 1 + 2 * right, row = (y - 1 + 2 * below) >> 1, odd = left & 1;
    vint column = (left + lane_index()) >> 1;
    ptrdiff_t at = grid_near(a->from_grid, left >> 1, row);
    Plane coarse = plane_load(&a->from, at);
    Plane plane = {2.0F * spread(coarse.disparity, odd), spread(coarse.slope_x, odd),
                   spread(coarse.slope_y, odd)};
    vfloat dx = to_float(x + lane_index() - 2 * column) - 0.5F,
           dy = splat((float)(y - 2 * row) - 0.5F);
    vint colour = load_int(a->to_reference + grid_at(a->to_grid, x, y));
    vint coarse_colour = to_bits(spread(from_bits(load_int(a->from_reference + at)), odd));
    vint inside =
        (column >= 0) & (column < (row >= 0 && row < a->from_grid.height ? a->from_grid.width : 0));
    vfloat misfit = colour_distance(coarse_colour, colour) + 3.5F * (absolute(dx) + absolute(dy)) +
                    where(invert(is_unmasked(coarse_colour)), splat(1000));
    Parent parent = {plane_moved(plane, dx, dy), spread(firmness_load(&a->from, at), odd),
                     choose(inside, misfit, splat(INFINITY))};
    return parent;
}

/* Each pixel takes the plane of the coarse pixel that is nearest in colour and position. */
KERNEL void enlarge_surface(const ResampleArguments *a, int x, int y)
{
    Parent best = {{splat(1), splat(0), splat(0)}, splat(0), splat(INFINITY)};
    UNROLL
    for (int i = 0; i < 4; i++) {
        Parent parent = parent_of(a, x, y, i % 2, i / 2);
        vint better = parent.misfit < best.misfit;
        best.plane = plane_choose(better, parent.plane, best.plane);
        best.firmness = choose(better, parent.firmness, best.firmness);
        best.misfit = minimum(parent.misfit, best.misfit);
    }
    plane_store(&a->to, grid_at(a->to_grid, x, y), best.plane, 0.25F * best.firmness);
}
