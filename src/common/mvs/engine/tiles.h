/* How a CPU's threads divide a launch. Each has a share of its own, the same in all launches of one
 * shape, for cores that have no cache in common pass data to each other slowly. */
#pragma once

#include "mvs/engine/backend.h"

#include <stdatomic.h>

/* Its windows stay in the cache from one row to the next. The ends are not part of it. */
typedef struct {
    int left, right, top, bottom;
} Tile;

typedef struct {
    _Alignas(128) atomic_int taken; /* in a cache line of its own */
    Tile area;
    int columns, rows; /* of a tile */
} Share;

void share_start(Share *share, Launch launch, int index, int count);
/* Any thread may call this. Gives false when no tile is left. */
bool share_take(Share *share, Tile *tile);
