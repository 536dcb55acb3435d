/* Colour pictures of four bytes a pixel (red, green, blue, unused), and parts of them. */
#pragma once

#include "image/raster.h"

typedef struct {
    int x, y, width, height;
} Box;

/* Copies a part of any raster. */
Raster raster_crop(const Raster *raster, Box box);
/* A part of a picture at another size: means of areas where it shrinks, else interpolated. */
Raster picture_resize(const Raster *rgbx, Box box, int width, int height);
/* From three channels to four, or from four to three. */
Raster picture_repack(const Raster *picture);

static inline Box whole_of(const Raster *raster)
{
    return (Box){0, 0, raster->width, raster->height};
}
