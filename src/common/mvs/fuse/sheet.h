/* A view as fusion sees it: its filtered maps, and which pixels a point has claimed. */
#pragma once

#include "mvs/view.h"

typedef struct {
    const View *view;
    Raster depth;  /* 0 where a pixel is claimed */
    Raster normal; /* a byte of padding follows */
    Raster image;
    Raster claimed; /* a bit for each pixel; each row starts on a byte */
} Sheet;

/* Leaves all pixels unclaimed. Free it even if this fails. */
bool sheet_read(Sheet *sheet, const View *view);
/* Clears the depths of the pixels whose bits have been set from outside. */
void sheet_apply_claims(Sheet *sheet);
void sheet_free(Sheet *sheet);

static inline size_t claims_bytes(const Pinhole *camera)
{
    return (size_t)(camera->width + 7) / 8 * camera->height;
}

static inline void sheet_claim(Sheet *sheet, int x, int y)
{
    sheet->claimed.u8[(size_t)y * sheet->claimed.width + x / 8] |= 1 << x % 8;
    sheet->depth.f32[(size_t)y * sheet->depth.width + x] = 0;
}

static inline bool sheet_is_free(const Sheet *sheet, size_t pixel)
{
    return sheet->depth.f32[pixel] > 0 && sheet->depth.f32[pixel] < INFINITY;
}

static inline Vec3 sheet_normal(const Sheet *sheet, size_t pixel)
{
    const int8_t *normal = sheet->normal.i8 + 3 * pixel;
    return vec_scale((Vec3){normal[0], normal[1], normal[2]}, 1.0 / 127);
}
