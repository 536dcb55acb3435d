#include "mvs/undistort/warp.h"

#include "base/memory.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    float x, y;
} Spot;

/* Fills a row of the result from the spots in the source; gives the number left blank. */
typedef size_t Sampler(const Raster *from, const Spot *spots, int count, void *row);

int warp_step(double focal)
{
    return (int)CLAMP(sqrt(focal) / 4, 1, 16);
}

INLINE bool covers(const Raster *from, Spot at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= (float)from->width && at.y <= (float)from->height;
}

static size_t sample_nearest(const Raster *from, const Spot *spots, int count, void *row)
{
    size_t bytes = from->channels * sample_bytes(from->type), blanks = 0;
    memset(row, 0, count * bytes);
    for (int i = 0; i < count; i++) {
        if (!covers(from, spots[i])) {
            blanks++;
            continue;
        }
        size_t x = MIN((int)spots[i].x, from->width - 1),
               y = MIN((int)spots[i].y, from->height - 1);
        memcpy((uint8_t *)row + i * bytes, from->u8 + (y * from->width + x) * bytes, bytes);
    }
    return blanks;
}

static size_t sample_depth(const Raster *from, const Spot *spots, int count, void *row)
{
    const float largest_step = 1.04F;
    size_t blanks = sample_nearest(from, spots, count, row);
    for (int i = 0; i < count; i++) {
        float x = spots[i].x - 0.5F, y = spots[i].y - 0.5F;
        if (!(x >= 0 && y >= 0 && x < (float)(from->width - 1) && y < (float)(from->height - 1)))
            continue;
        const float *a = from->f32 + (size_t)y * from->width + (size_t)x, *b = a + from->width;
        float u = x - (float)(int)x, v = y - (float)(int)y;
        float top = a[0] + u * (a[1] - a[0]), bottom = b[0] + u * (b[1] - b[0]);
        if (MAX(MAX(a[0], a[1]), MAX(b[0], b[1])) <
            largest_step * MIN(MIN(a[0], a[1]), MIN(b[0], b[1])))
            ((float *)row)[i] = top + v * (bottom - top);
    }
    return blanks;
}

/* Positions are rounded to 1/256 pixel, so that a 16-bit sample's sum just fits in 32 bits. */
INLINE size_t blend_row(const Raster source, const Spot *spots, int count, void *row, int channels,
                        bool wide)
{
    size_t blanks = 0, stride = (size_t)source.width * channels;
    for (int i = 0; i < count; i++) {
        bool inside = covers(&source, spots[i]);
        Spot spot = inside ? spots[i] : (Spot){0, 0};
        int64_t x = CLAMP((int64_t)(spot.x * 256 - 127.5F), 0, (source.width - 1) * 256L);
        int64_t y = CLAMP((int64_t)(spot.y * 256 - 127.5F), 0, (source.height - 1) * 256L);
        uint32_t u = x & 255, v = y & 255;
        size_t at = (y >> 8) * stride + (x >> 8) * channels;
        size_t right = u ? channels : 0, down = v ? stride : 0;
        blanks += !inside;
        for (int c = 0; c < channels; c++, at++) {
#define SAMPLE(offset) (uint32_t)(wide ? source.u16[at + (offset)] : source.u8[at + (offset)])
            uint32_t top = SAMPLE(0) * (256 - u) + SAMPLE(right) * u;
            uint32_t bottom = SAMPLE(down) * (256 - u) + SAMPLE(down + right) * u;
#undef SAMPLE
            uint32_t value = inside ? (top * (256 - v) + bottom * v + 32768) >> 16 : 0;
            if (wide)
                ((uint16_t *)row)[i * channels + c] = (uint16_t)value;
            else
                ((uint8_t *)row)[i * channels + c] = (uint8_t)value;
        }
    }
    return blanks;
}

/* The common case gets a copy with its loop over the channels unrolled. */
static size_t sample_bilinear(const Raster *from, const Spot *spots, int count, void *row)
{
    if (from->type == SAMPLE_U8 && from->channels == 3)
        return blend_row(*from, spots, count, row, 3, false);
    return blend_row(*from, spots, count, row, from->channels, from->type == SAMPLE_U16);
}

static void map_knots(const Warp *warp, const Raster *from, int y, int count, Spot *knots)
{
    double sx = (double)from->width / warp->from_width,
           sy = (double)from->height / warp->from_height;
    for (int i = 0; i < count; i++) {
        Vec2 at = warp->map(warp->context, (Vec2){i * warp->step + 0.5, y + 0.5});
        knots[i] = (Spot){(float)(at.x * sx), (float)(at.y * sy)};
    }
}

INLINE Spot between(Spot a, Spot b, float share)
{
    return (Spot){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

static size_t warp_band(const Warp *warp, const Raster *from, Sampler *sample, int top, Raster *to)
{
    const int step = warp->step, knots = (warp->width - 1) / step + 2;
    const float per_step = 1 / (float)step;
    size_t blanks = 0, row_bytes = raster_bytes(to) / to->height;
    Spot *upper = allocate_pixels((size_t)knots * (step + 2), sizeof *upper);
    Spot *lower = upper + knots, *spots = lower + knots;
    map_knots(warp, from, top, knots, upper);
    if (step > 1)
        map_knots(warp, from, top + step, knots, lower);
    for (int y = top; y < MIN(top + step, warp->height); y++) {
        for (int k = 0; step > 1 && k + 1 < knots; k++) {
            Spot left = between(upper[k], lower[k], (float)(y - top) * per_step);
            Spot right = between(upper[k + 1], lower[k + 1], (float)(y - top) * per_step);
            for (int i = 0; i < step; i++)
                spots[k * step + i] = between(left, right, (float)i * per_step);
        }
        blanks += sample(from, step > 1 ? spots : upper, warp->width, to->u8 + y * row_bytes);
    }
    free(upper);
    return blanks;
}

static Raster warp_with(const Warp *warp, const Raster *from, Sampler *sample, size_t *blanks)
{
    Raster to = raster_new(warp->width, warp->height, from->channels, from->type);
    size_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int top = 0; top < warp->height; top += warp->step)
        sum += warp_band(warp, from, sample, top, &to);
    *blanks = sum;
    return to;
}

Raster warp_bilinear(const Warp *warp, const Raster *from, size_t *blanks)
{
    return warp_with(warp, from, sample_bilinear, blanks);
}

Raster warp_depth(const Warp *warp, const Raster *from)
{
    size_t blanks;
    return warp_with(warp, from, sample_depth, &blanks);
}

Raster warp_nearest(const Warp *warp, const Raster *from)
{
    size_t blanks;
    return warp_with(warp, from, sample_nearest, &blanks);
}
