/* Filters on planes. Each result is new, and its margin is filled. Call them as
 * `filters()->blur(&plane, 1)`. */
#pragma once

#include "base/isa.h"
#include "image/plane.h"
#include "image/raster.h"

typedef struct {
    /* From a byte raster of four channels: sRGB and one that is ignored. */
    void (*to_lab)(const Raster *rgbx, Plane lab[3]);
    /* Luma, from 0 to 255. */
    Plane (*to_grey)(const Raster *rgbx);
    /* The 3x3 binomial kernel, with its taps `step` pixels apart. */
    Plane (*blur)(const Plane *plane, int step);
    /* Pixel (x, y) is centred on the corner that (2x, 2y) shares with (2x + 1, 2y + 1). */
    Plane (*halve)(const Plane *plane);
    /* The inverse of halve(), bilinear, with the values multiplied by `gain`. */
    Plane (*enlarge)(const Plane *plane, int width, int height, float gain);
    /* A separable 5x5 bilateral filter that keeps steps much larger than `sigma`. */
    void (*bilateral)(const Plane in[3], float sigma, Plane out[3]);
    /* Adds the distance between the colours at +(dx, dy) and -(dx, dy), times the gain. */
    void (*add_contrast)(const Plane colour[3], int dx, int dy, float gain, const Plane *sum);
} Filters;

ISA_DECLARE(Filters, filter_kernels);

static inline const Filters *filters(void)
{
    return ISA_PICK(filter_kernels);
}
