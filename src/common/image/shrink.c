#include "image/shrink.h"

#include "base/linear.h"
#include "base/memory.h"

#include <string.h>

/* The part of the long axis that one pixel of the short one covers. */
typedef struct {
    int first, last;
    float first_share, last_share, share; /* of the end pixels, and of each between them */
} Span;

static Span span_of(int index, int from, int to)
{
    double ratio = (double)from / to, start = index * ratio, end = start + ratio;
    int first = (int)start, last = CLAMP((int)ceil(end) - 1, first, from - 1);
    return (Span){first, last, (float)((MIN(first + 1, end) - start) / ratio),
                  (float)((end - last) / ratio), (float)(1 / ratio)};
}

static float share_of(Span span, int i)
{
    return i == span.first ? span.first_share : i == span.last ? span.last_share : span.share;
}

static void sum_rows(const Raster *image, Span rows, float *sums)
{
    size_t length = (size_t)image->width * image->channels;
    memset(sums, 0, length * sizeof *sums);
    for (int y = rows.first; y <= rows.last; y++) {
        const float share = share_of(rows, y);
        if (image->type == SAMPLE_U8) {
            const uint8_t *row = image->u8 + y * length;
#pragma omp simd
            for (size_t i = 0; i < length; i++)
                sums[i] += share * (float)row[i];
        } else {
            const uint16_t *row = image->u16 + y * length;
#pragma omp simd
            for (size_t i = 0; i < length; i++)
                sums[i] += share * (float)row[i];
        }
    }
}

static void sum_columns(const float *sums, const Span *columns, int y, Raster *small)
{
    size_t at = (size_t)y * small->width * small->channels;
    for (int x = 0; x < small->width; x++)
        for (int c = 0; c < small->channels; c++, at++) {
            float sum = 0.5F;
            for (int i = columns[x].first; i <= columns[x].last; i++)
                sum += share_of(columns[x], i) * sums[i * small->channels + c];
            if (small->type == SAMPLE_U8)
                small->u8[at] = (uint8_t)sum;
            else
                small->u16[at] = (uint16_t)MIN(sum, UINT16_MAX);
        }
}

Raster image_shrink(const Raster *image, int width, int height)
{
    Raster small = raster_new(width, height, image->channels, image->type);
    Span *columns = allocate(width, sizeof *columns);
    for (int x = 0; x < width; x++)
        columns[x] = span_of(x, image->width, width);
#pragma omp parallel
    {
        float *sums = allocate_pixels((size_t)image->width * image->channels, sizeof *sums);
#pragma omp for
        for (int y = 0; y < height; y++) {
            sum_rows(image, span_of(y, image->height, height), sums);
            sum_columns(sums, columns, y, &small);
        }
        free(sums);
    }
    free(columns);
    return small;
}
