/* Copies to, from and within a back end's memory. The caller releases what they give. */
#pragma once

#include "image/raster.h"
#include "mvs/engine/backend.h"

/* NULL for an empty raster. */
void *upload_raster(const Backend *backend, const Raster *raster);
DepthCodes upload_depth_codes(const Backend *backend, const Raster *depth);
/* For elements of one or four bytes. */
void *transpose_layers(const Backend *backend, const void *from, Grid grid, int layers,
                       size_t size);

static inline Grid grid_transposed(Grid grid)
{
    return grid_of(grid.height, grid.width);
}
