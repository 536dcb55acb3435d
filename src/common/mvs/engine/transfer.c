#include "mvs/engine/transfer.h"

#include "base/linear.h"
#include "base/pages.h"

#include <string.h>

/* Of the bits of positive floats, which rise with their values. */
enum { OCTAVE = 1 << 23, LEAST_NORMAL = OCTAVE, INFINITE = 255 * OCTAVE, OCTAVES_EACH_WAY = 7 };

void *upload_raster(const Backend *backend, const Raster *raster)
{
    if (!raster->data)
        return NULL;
    void *memory = backend->allocate(raster_bytes(raster));
    backend->upload(memory, raster->data, raster_bytes(raster));
    return memory;
}

/* The codes span the map's depths, but for stray ones far from its geometric mean. */
static DepthCodes span_of(const Raster *depth)
{
    const LooseI32 *bits = depth->data;
    int32_t low = INFINITE, high = 0;
    int64_t sum = 0, count = 0;
#pragma omp parallel for simd reduction(min : low) reduction(max : high) reduction(+ : sum, count)
    for (size_t i = 0; i < raster_pixels(depth); i++) {
        int32_t known = bits[i] >= LEAST_NORMAL && bits[i] < INFINITE ? bits[i] : 0;
        low = MIN(low, known ? known : INFINITE), high = MAX(high, known);
        sum += known, count += known != 0;
    }
    int64_t mean = count ? sum / count : INFINITE;
    low = (int32_t)MAX(low, mean - (int64_t)OCTAVES_EACH_WAY * OCTAVE);
    high = (int32_t)CLAMP(mean + (int64_t)OCTAVES_EACH_WAY * OCTAVE, low, MAX(high, low));
    int32_t step = (high - low) / (UINT16_MAX - 2) + 1;
    return (DepthCodes){NULL, depth->width, depth->height, low - step, step};
}

DepthCodes upload_depth_codes(const Backend *backend, const Raster *depth)
{
    DepthCodes map = span_of(depth);
    size_t pixels = raster_pixels(depth);
    const LooseI32 *bits = depth->data;
    uint16_t *codes = pages_allocate((pixels + 1) * sizeof *codes);
    float per_step = 1 / (float)map.step;
#pragma omp parallel for simd
    for (size_t i = 0; i < pixels; i++) {
        int32_t known = bits[i] < INFINITE ? MAX(bits[i], map.first) : map.first;
        float code = (float)(known - map.first) * per_step + 0.5F;
        codes[i] = (uint16_t)(int32_t)(code < UINT16_MAX + 1 ? code : 0);
    }
    codes[pixels] = 0;
    map.codes = backend->allocate((pixels + 1) * sizeof *codes);
    backend->upload(map.codes, codes, (pixels + 1) * sizeof *codes);
    pages_release(codes);
    return map;
}

void *transpose_layers(const Backend *backend, const void *from, Grid grid, int layers, size_t size)
{
    Grid turned = grid_transposed(grid);
    CopyArguments arguments = {grid, turned, from, allocate_layers(backend, turned, layers, size)};
    run_on_grid(backend, size == 1 ? RUN_transpose_bytes : RUN_transpose_floats, &arguments, turned,
                layers);
    return arguments.to;
}
