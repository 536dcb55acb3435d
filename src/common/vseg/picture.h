/* Colour pictures of four bytes a pixel: red, green, blue and one unused. */
#pragma once

#include "image/resize.h"

/* From three channels to four, or from four to three. */
Raster picture_repack(const Raster *picture);
