#include "mvs/engine/tiles.h"

#include "base/linear.h"

enum { TILES_FOR_A_THREAD = 48, TALLEST_TILE = 16, NARROWEST_TILE = 32, WIDEST_TILE = 128 };

/* Where part `index` of `count` begins, at a multiple of the unit. */
static int boundary(int length, int unit, int index, int count)
{
    return MIN((int)((int64_t)howmany(length, unit) * index / count) * unit, length);
}

/* Most kernels stream along whole rows. */
static void share_rows(Share *share, Launch launch, int index, int count)
{
    share->area = (Tile){0, launch.width, boundary(launch.rows, 1, index, count),
                         boundary(launch.rows, 1, index + 1, count)};
    share->columns = launch.width;
    share->rows = CLAMP(launch.rows / (TILES_FOR_A_THREAD * count), 1, TALLEST_TILE);
}

/* A sweep's tiles are narrow, for the sources' sake. */
static void share_columns(Share *share, Launch launch, int index, int count)
{
    int columns =
        launch.width * howmany(launch.rows, launch.segment) / (TILES_FOR_A_THREAD * count);
    share->area = (Tile){boundary(launch.width, NARROWEST_TILE, index, count),
                         boundary(launch.width, NARROWEST_TILE, index + 1, count), 0, launch.rows};
    share->columns = CLAMP(columns - columns % NARROWEST_TILE, NARROWEST_TILE, WIDEST_TILE);
    share->rows = launch.segment;
}

/* Small levels get small tiles, or threads would wait long for the last one. */
void share_start(Share *share, Launch launch, int index, int count)
{
    atomic_init(&share->taken, 0);
    (launch.segment == 1 ? share_rows : share_columns)(share, launch, index, count);
}

bool share_take(Share *share, Tile *tile)
{
    const Tile *area = &share->area;
    int across = howmany(area->right - area->left, share->columns), index = share->taken++;
    if (index >= across * howmany(area->bottom - area->top, share->rows))
        return false;
    tile->left = area->left + index % across * share->columns;
    tile->top = area->top + index / across * share->rows;
    tile->right = MIN(tile->left + share->columns, area->right);
    tile->bottom = MIN(tile->top + share->rows, area->bottom);
    return true;
}
