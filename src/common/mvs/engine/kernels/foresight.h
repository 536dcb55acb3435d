/* A CPU's own prefetcher loses track of a narrow tile's many layers, and of a row that crosses a
 * source at a slant. So a pixel asks for what a later one will need, if that lies on the same
 * plane. With one lane, as on a GPU, all this compiles to nothing. */
#pragma once

#include "mvs/engine/kernels/warp.h"

enum { COLUMNS_AHEAD = 32, ROWS_AHEAD = 2 };

KERNEL vint index_ahead(vfloat at, vfloat per_x, vfloat per_y, int dy, float scale, int count)
{
    vfloat ahead = at + per_x * (float)COLUMNS_AHEAD + per_y * (float)dy;
    return to_int(clamp((ahead + 0.5F) * scale, 0, (float)(count - 1)));
}

/* The direction is 1 where rows are taken downwards, else -1. */
KERNEL void foresee_depth(const Problem *problem, const Source *source, const Warp *warp,
                          int direction)
{
    const DepthCodes *map = &source->depth;
    if (!map->codes || problem->transposed)
        return;
    int dy = direction * ROWS_AHEAD;
    vint u = index_ahead(warp->u, warp->u_x, warp->u_y, dy, source->depth_scale, map->width);
    vint v = index_ahead(warp->v, warp->v_x, warp->v_y, dy, source->depth_scale, map->height);
    prefetch_bytes(map->codes, 2 * (v * map->width + u));
}

/* Windows reach `radius` rows from their centres. */
KERNEL void foresee_source(const Problem *problem, const Source *source, Warp warp, int direction,
                           int radius)
{
    const Texture *texture = &source->texture;
    int dy = direction * (radius + ROWS_AHEAD);
    vint u = index_ahead(warp.u, warp.u_x, warp.u_y, dy, 1, texture->width);
    vint v = index_ahead(warp.v, warp.v_x, warp.v_y, dy, 1, texture->height);
    prefetch_bytes(texture->texels, 2 * (v * texture->pitch + u));
    foresee_depth(problem, source, &warp, direction);
}

/* The layers that the sweep's next row will be the first to read. */
KERNEL void foresee_row(const SweepArguments *a, int x, int y, int direction, int radius)
{
    const Problem *problem = &a->problem;
    ptrdiff_t next = grid_near(problem->grid, x, y + direction),
              neighbour = grid_near(problem->grid, x, y + 2 * direction),
              window = grid_near(problem->grid, x, y + (radius + 1) * direction);
    for (int s = 0; s < problem->source_count; s++) {
        prefetch(problem->prior + grid_layer(problem->grid, s) + next);
        prefetch(problem->visibility + grid_layer(problem->grid, s) + next);
    }
    prefetch(problem->reference + window);
    prefetch(problem->gradient + window);
    prefetch(a->from.disparity + neighbour);
    prefetch(a->from.slopes + neighbour);
    prefetch(a->from.firmness + neighbour);
}
