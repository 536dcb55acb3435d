/* Parts of images, at their own size or another. */
#pragma once

#include "image/raster.h"

typedef struct {
    int x, y, width, height;
} Box;

static inline Box whole_of(const Raster *raster)
{
    return (Box){0, 0, raster->width, raster->height};
}

Raster raster_crop(const Raster *raster, Box box);
/* For up to 4 channels of 8 or 16 bits: means of areas where it shrinks, else interpolated. */
Raster image_resize(const Raster *image, Box box, int width, int height);
