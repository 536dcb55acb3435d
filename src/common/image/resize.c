/* Resizing is separable. A weight is the overlap of the two pixels, or linear when enlarging. */
#include "image/resize.h"

#include "base/linear.h"
#include "base/memory.h"

#include <string.h>

enum { MOST_CHANNELS = 4 };

/* Each pixel of the result has `count` weights, for the source's pixels from its `first`. */
typedef struct {
    int count, *first;
    float *weights;
} Taps;

Raster raster_crop(const Raster *raster, Box box)
{
    Raster part = raster_new(box.width, box.height, raster->channels, raster->type);
    size_t pixel = raster->channels * sample_bytes(raster->type), row = pixel * box.width;
    for (size_t y = 0; y < (size_t)box.height; y++)
        memcpy(part.u8 + y * row, raster->u8 + ((box.y + y) * raster->width + box.x) * pixel, row);
    return part;
}

static Taps taps_new(int from, int to)
{
    float step = (float)from / (float)to, reach = (MAX(step, 1) + 1) / 2;
    Taps taps = {MIN((int)ceilf(2 * reach), from), allocate(to, sizeof(int)), NULL};
    taps.weights = allocate((size_t)to * taps.count, sizeof(float));
    for (int i = 0; i < to; i++) {
        float centre = ((float)i + 0.5F) * step - 0.5F, total = 0;
        float *weights = taps.weights + (size_t)i * taps.count;
        taps.first[i] = CLAMP((int)floorf(centre - reach) + 1, 0, from - taps.count);
        for (int k = 0; k < taps.count; k++)
            total += weights[k] = CLAMP(reach - fabsf((float)(taps.first[i] + k) - centre), 0, 1);
        for (int k = 0; k < taps.count; k++)
            weights[k] /= total;
    }
    return taps;
}

static void taps_free(const Taps *taps)
{
    free(taps->first);
    free(taps->weights);
}

static void add_row(const Raster *image, size_t start, size_t length, float weight,
                    float *restrict sums)
{
    const uint8_t *narrow = image->u8;
    const uint16_t *wide = image->u16;
    if (image->type == SAMPLE_U8) {
#pragma omp simd
        for (size_t i = 0; i < length; i++)
            sums[i] += weight * (float)narrow[start + i];
    } else {
#pragma omp simd
        for (size_t i = 0; i < length; i++)
            sums[i] += weight * (float)wide[start + i];
    }
}

static void blend_rows(const Raster *image, Box box, const Taps *down, int y, float *row)
{
    size_t length = (size_t)image->channels * box.width, top = box.y + down->first[y];
    memset(row, 0, length * sizeof *row);
    for (int k = 0; k < down->count; k++)
        add_row(image, ((top + k) * image->width + box.x) * image->channels, length,
                down->weights[y * down->count + k], row);
}

/* Sums a whole vector of channels, so the row has padding. */
static void blend_columns(const float *row, const Taps *across, int y, Raster result)
{
    const float *weight = across->weights;
    size_t at = (size_t)y * result.width * result.channels;
    for (int x = 0; x < result.width; x++) {
        const float *from = row + (size_t)result.channels * across->first[x];
        float sum[MOST_CHANNELS] = {0.5F, 0.5F, 0.5F, 0.5F};
        for (int k = 0; k < across->count; k++, weight++, from += result.channels)
            for (int c = 0; c < MOST_CHANNELS; c++)
                sum[c] += *weight * from[c];
        for (int c = 0; c < result.channels; c++, at++)
            if (result.type == SAMPLE_U8)
                result.u8[at] = (uint8_t)sum[c];
            else
                result.u16[at] = (uint16_t)MIN(sum[c], UINT16_MAX);
    }
}

Raster image_resize(const Raster *image, Box box, int width, int height)
{
    if (box.width == width && box.height == height)
        return raster_crop(image, box);
    Raster result = raster_new(width, height, image->channels, image->type);
    Taps across = taps_new(box.width, width), down = taps_new(box.height, height);
#pragma omp parallel
    {
        float *row = allocate((size_t)box.width * image->channels + MOST_CHANNELS, sizeof *row);
#pragma omp for
        for (int y = 0; y < height; y++) {
            blend_rows(image, box, &down, y, row);
            blend_columns(row, &across, y, result);
        }
        free(row);
    }
    taps_free(&across);
    taps_free(&down);
    return result;
}
