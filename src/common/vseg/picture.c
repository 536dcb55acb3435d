/* Resizing is separable. A weight is the overlap of the two pixels, or linear when enlarging. */
#include "vseg/picture.h"

#include "base/linear.h"
#include "base/memory.h"

#include <string.h>

enum { CHANNELS = 4 };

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

static void blend_rows(const Raster *rgbx, Box box, const Taps *down, int y, float *restrict row)
{
    memset(row, 0, sizeof *row * CHANNELS * box.width);
    for (int k = 0; k < down->count; k++) {
        const uint8_t *restrict from =
            rgbx->u8 + CHANNELS * ((size_t)(box.y + down->first[y] + k) * rgbx->width + box.x);
        float weight = down->weights[y * down->count + k];
#pragma omp simd
        for (int i = 0; i < CHANNELS * box.width; i++)
            row[i] += weight * (float)from[i];
    }
}

static void blend_columns(const float *row, const Taps *across, int width, uint8_t *to)
{
    const float *weight = across->weights;
    for (int x = 0; x < width; x++) {
        const float *from = row + (size_t)CHANNELS * across->first[x];
        float sum[CHANNELS] = {0.5F, 0.5F, 0.5F, 0.5F};
        for (int k = 0; k < across->count; k++, weight++, from += CHANNELS)
            for (int c = 0; c < CHANNELS; c++)
                sum[c] += *weight * from[c];
        for (int c = 0; c < CHANNELS; c++)
            *to++ = (uint8_t)sum[c];
    }
}

Raster picture_resize(const Raster *rgbx, Box box, int width, int height)
{
    if (box.width == width && box.height == height)
        return raster_crop(rgbx, box);
    Raster result = raster_new(width, height, CHANNELS, SAMPLE_U8);
    Taps across = taps_new(box.width, width), down = taps_new(box.height, height);
    float *row = allocate_pixels(box.width, CHANNELS * sizeof *row);
    for (int y = 0; y < height; y++) {
        blend_rows(rgbx, box, &down, y, row);
        blend_columns(row, &across, width, result.u8 + (size_t)CHANNELS * y * width);
    }
    free(row);
    free(across.first);
    free(across.weights);
    free(down.first);
    free(down.weights);
    return result;
}

/* Each copy but the last takes one byte too many, which the next one overwrites or nobody reads. */
Raster picture_repack(const Raster *picture)
{
    size_t from = picture->channels, to = 3 + CHANNELS - from, last = raster_pixels(picture) - 1;
    Raster result = raster_new(picture->width, picture->height, (int)to, SAMPLE_U8);
    const uint8_t *source = picture->u8;
    for (size_t i = 0; i < last; i++)
        memcpy(result.u8 + i * to, source + i * from, CHANNELS);
    memset(result.u8 + last * to, 0, to);
    memcpy(result.u8 + last * to, source + last * from, 3);
    return result;
}
