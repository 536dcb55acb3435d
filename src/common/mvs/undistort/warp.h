/* Resamples a raster through any smooth mapping. */
#pragma once

#include "image/raster.h"
#include "mvs/model/lens.h"

typedef struct {
    int width, height;           /* of the result */
    int from_width, from_height; /* that `map` assumes; a raster of another size is stretched */
    /* A position in the result to one in the source, or NaN. */
    Vec2 (*map)(const void *context, Vec2 position);
    const void *context;
    int step; /* the mapping is taken as linear over this many pixels */
} Warp;

/* A step at which a lens of this focal length bends a line by about a hundredth of a pixel. */
int warp_step(double focal);

/* For 8- and 16-bit images. Pixels that the source does not cover are 0, and are counted. */
Raster warp_bilinear(const Warp *warp, const Raster *from, size_t *blanks);
/* For depths, which are interpolated only where they lie on one surface. */
Raster warp_depth(const Warp *warp, const Raster *from);
/* For any raster. */
Raster warp_nearest(const Warp *warp, const Raster *from);
