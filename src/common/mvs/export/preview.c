#include "mvs/export/preview.h"

#include "base/memory.h"
#include "base/quantile.h"

enum { PANELS = 3, PANEL_SIDE = 1024, RANGE_SAMPLES = 4096 };

/* The logarithms of the depths between which all but a few lie. */
static void find_range(const Raster *depth, float range[2])
{
    float samples[RANGE_SAMPLES] = {1};
    int count = 0;
    for (size_t i = 0; i < raster_pixels(depth);
         i += (raster_pixels(depth) / RANGE_SAMPLES + 1) | 1)
        if (depth->f32[i] > 0)
            samples[count++] = depth->f32[i];
    range[0] = logf(select_rank(samples, count, count / 50));
    range[1] = logf(select_rank(samples, count, MAX(count - 1 - count / 50, 0))) + 1e-4F;
}

/* From yellow for the nearest, through red, to blue. */
static void paint_depth(float depth, const float range[2], uint8_t *rgb)
{
    static const float stops[][3] = {{255, 250, 170}, {250, 170, 40}, {220, 70, 70},
                                     {140, 40, 140},  {50, 70, 190},  {90, 200, 230}};
    float share = (logf(depth) - range[0]) / (range[1] - range[0]);
    float at = CLAMP(share, 0, 0.9999F) * (COUNT_OF(stops) - 1);
    const float *below = stops[(int)at], *above = stops[(int)at + 1];
    for (int c = 0; c < 3; c++)
        rgb[c] = (uint8_t)(below[c] + (above[c] - below[c]) * (at - floorf(at)));
}

Raster preview_render(const Raster *image, const ExportMaps *maps)
{
    const size_t step = (MAX(image->width, image->height) - 1) / PANEL_SIDE + 1;
    const size_t width = (image->width - 1) / step + 1, height = (image->height - 1) / step + 1;
    Raster preview = raster_zeroed(PANELS * (int)width, (int)height, 3, SAMPLE_U8);
    float range[2];
    find_range(&maps->depth, range);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t at = y * step * image->width + x * step;
            uint8_t *rgb = preview.u8 + 3 * (y * PANELS * width + x);
            for (int c = 0; c < 3; c++)
                rgb[c] = raster_colour(image, at, c);
            if (!(maps->depth.f32[at] > 0))
                continue;
            paint_depth(maps->depth.f32[at], range, rgb + 3 * width);
            for (int c = 0; c < 3; c++)
                rgb[6 * width + c] =
                    (uint8_t)(128 + (c ? -127.F : 127.F) * maps->normal.f32[3 * at + c]);
        }
    return preview;
}
