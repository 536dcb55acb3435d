/* Smaller copies of 8- and 16-bit images. */
#pragma once

#include "image/raster.h"

/* Each pixel is the mean of the area that it covers. The size must not exceed the image's. */
Raster image_shrink(const Raster *image, int width, int height);
