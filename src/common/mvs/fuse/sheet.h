/* A view as fusion sees it: its filtered maps, and which pixels a point has claimed. */
#pragma once

#include "mvs/view.h"

typedef struct {
    const View *view;
    Loan depth, normal, image;
    Raster claimed; /* a bit for each pixel; each row starts on a byte */
} Sheet;

/* Leaves all pixels unclaimed. Free it even if this fails. */
bool sheet_read(Sheet *sheet, const View *view, Reading reading);
void sheet_free(Sheet *sheet);

/* Copies part of a row, with 0 where a pixel is claimed. `left` is a multiple of 8. */
void sheet_unclaimed_depths(const Sheet *sheet, int left, int y, int count, float *depths);

static inline size_t claims_bytes(const Pinhole *camera)
{
    return (size_t)(camera->width + 7) / 8 * camera->height;
}

static inline void sheet_claim(Sheet *sheet, int x, int y)
{
    sheet->claimed.u8[(size_t)y * sheet->claimed.width + x / 8] |= 1 << x % 8;
}

static inline Vec3 sheet_normal(const Sheet *sheet, size_t pixel)
{
    const int8_t *normal = sheet->normal.raster.i8 + 3 * pixel;
    return vec_scale((Vec3){normal[0], normal[1], normal[2]}, 1.0 / 127);
}
