/* A corner is a local maximum of the smaller eigenvalue of the gradients' second moments (Shi and
 * Tomasi). Each cell of a grid keeps its best few, so that faint parts of the image count too. */
#include "mvs/select/corners.h"

#include "base/memory.h"
#include "image/resize.h"

#include <string.h>

enum { GRID_CELLS = 22, PER_CELL = MAX_CORNERS / (GRID_CELLS * GRID_CELLS), BORDER = 7 };

typedef struct {
    float strength;
    int x, y;
} Corner;

/* Filters by 1 2 1 in both directions. The outermost pixels keep their values. */
static void smooth(float *plane, float *spare, int width, int height)
{
    const size_t count = (size_t)width * height, w = width;
    memcpy(spare, plane, count * sizeof *plane);
#pragma omp simd
    for (size_t i = w; i < count - w; i++)
        spare[i] = 0.25F * (plane[i - w] + 2 * plane[i] + plane[i + w]);
#pragma omp simd
    for (size_t i = w; i < count - w; i++)
        plane[i] = 0.25F * (spare[i - 1] + 2 * spare[i] + spare[i + 1]);
}

/* Stretches the grey values over 0 to 255, for 16-bit images often use few of theirs. */
static void convert_to_grey(const Raster *image, float *grey)
{
    float low = INFINITY, high = 0;
    for (size_t i = 0, at = 0; i < raster_pixels(image); i++) {
        int sum = 0;
        for (int c = 0; c < image->channels; c++, at++)
            sum += image->type == SAMPLE_U8 ? image->u8[at] : image->u16[at];
        grey[i] = (float)sum;
        low = MIN(low, grey[i]);
        high = MAX(high, grey[i]);
    }
    float gain = 255 / MAX(high - low, 1);
    for (size_t i = 0; i < raster_pixels(image); i++)
        grey[i] = (grey[i] - low) * gain;
}

/* Replaces the grey values by the strength of a corner at each pixel. */
static void measure_strength(float *grey, float *spare, int width, int height)
{
    const size_t count = (size_t)width * height, w = width;
    float *xx = allocate(3 * count, sizeof *xx), *xy = xx + count, *yy = xy + count;
#pragma omp simd
    for (size_t i = w; i < count - w; i++) {
        float dx = grey[i + 1] - grey[i - 1], dy = grey[i + w] - grey[i - w];
        xx[i] = dx * dx, xy[i] = dx * dy, yy[i] = dy * dy;
    }
    for (size_t pass = 0; pass < 6; pass++)
        smooth(xx + pass / 2 * count, spare, width, height);
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        grey[i] = xx[i] + yy[i] - sqrtf((xx[i] - yy[i]) * (xx[i] - yy[i]) + 4 * xy[i] * xy[i]);
    free(xx);
}

static bool is_peak(const float *at, int width)
{
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (at[dy * width + dx] > *at)
                return false;
    return true;
}

static void keep_if_strong(Corner best[PER_CELL], Corner corner)
{
    int at = PER_CELL - 1;
    for (; at > 0 && best[at - 1].strength < corner.strength; at--)
        best[at] = best[at - 1];
    best[at] = corner;
}

static bool is_masked(const Raster *mask, const Pinhole *small, size_t x, size_t y)
{
    return mask->data && !mask->u8[y * mask->height / small->height * mask->width +
                                   x * mask->width / small->width];
}

static void pick_corners(const float *strength, const Raster *mask, Corners *corners)
{
    const float faintest = 0.5F;
    const int width = corners->camera.width, height = corners->camera.height;
    Corner best[GRID_CELLS * GRID_CELLS][PER_CELL] = {0};
    for (int y = BORDER; y < height - BORDER; y++)
        for (int x = BORDER; x < width - BORDER; x++) {
            const float *at = &strength[y * width + x];
            if (*at <= MAX(faintest, MAX(at[-1], at[1])) || !is_peak(at, width))
                continue;
            Corner *cell = best[y * GRID_CELLS / height * GRID_CELLS + x * GRID_CELLS / width];
            if (*at > cell[PER_CELL - 1].strength && !is_masked(mask, &corners->camera, x, y))
                keep_if_strong(cell, (Corner){*at, x, y});
        }
    for (int rank = 0; rank < PER_CELL; rank++) {
        for (int cell = 0; cell < COUNT_OF(best); cell++)
            if (best[cell][rank].strength > 0) {
                corners->x[corners->count] = (float)best[cell][rank].x + 0.5F;
                corners->y[corners->count++] = (float)best[cell][rank].y + 0.5F;
            }
        if (rank == 0)
            corners->leading = corners->count;
    }
}

static void analyse(const Raster *image, const Raster *mask, Corners *corners)
{
    float *grey = allocate_pixels(2 * raster_pixels(image), sizeof *grey);
    float *spare = grey + raster_pixels(image);
    convert_to_grey(image, grey);
    smooth(grey, spare, image->width, image->height);
    for (size_t i = 0; i < raster_pixels(image); i++)
        corners->grey[i] = (uint8_t)(grey[i] + 0.5F);
    measure_strength(grey, spare, image->width, image->height);
    pick_corners(grey, mask, corners);
    free(grey);
}

bool corners_find(const View *view, Corners *corners)
{
    Raster image, mask = {0};
    memset(corners, 0, sizeof *corners);
    corners->camera = pinhole_within(&view->camera, THUMBNAIL_SIDE);
    bool ok = view_read(view, LAYER_IMAGE, &image) &&
              (!view_has(view, LAYER_MASK) || view_read(view, LAYER_MASK, &mask));
    if (ok && corners->camera.width < image.width) {
        Raster small =
            image_resize(&image, whole_of(&image), corners->camera.width, corners->camera.height);
        raster_free(&image);
        image = small;
    }
    if (ok && MIN(corners->camera.width, corners->camera.height) > 2 * BORDER)
        analyse(&image, &mask, corners);
    raster_free(&image);
    raster_free(&mask);
    return ok;
}
