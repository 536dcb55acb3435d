/* Copies to, from and within a back end's memory. The caller releases what they give. */
#pragma once

#include "image/raster.h"
#include "mvs/engine/backend.h"

/* NULL for an empty raster. */
static inline void *upload_raster(const Backend *backend, const Raster *raster)
{
    if (!raster->data)
        return NULL;
    void *memory = backend->allocate(raster_bytes(raster));
    backend->upload(memory, raster->data, raster_bytes(raster));
    return memory;
}

static inline Grid grid_transposed(Grid grid)
{
    return grid_of(grid.height, grid.width);
}

/* For bytes or floats. */
static inline void *transpose_layers(const Backend *backend, const void *from, Grid grid,
                                     int layers, size_t size)
{
    Grid turned = grid_transposed(grid);
    CopyArguments arguments = {grid, turned, from, allocate_layers(backend, turned, layers, size)};
    run_on_grid(backend, size == 1 ? RUN_transpose_bytes : RUN_transpose_floats, &arguments, turned,
                layers);
    return arguments.to;
}
