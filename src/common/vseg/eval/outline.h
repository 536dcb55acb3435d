/* The boundary pixels of a label map, and their pairing with another's. */
#pragma once

#include "image/raster.h"

typedef struct {
    int x, y;
} Pixel;

/* In the order of the rows. */
typedef struct {
    Pixel *pixels;
    int count;
} Outline;

/* Thinned to one pixel. The labels have 16 bits. */
Outline outline_of(const Raster *labels);
/* Whether the block of 2x2 that starts at the pixel holds any void. */
bool touches_void(const Raster *labels, Pixel pixel);
/* Pairs as many pixels as possible, each once and within the radius, and the nearest if `shortest`.
 * Sets the marks of those of `found` that were paired, and gives their number. */
int pair_outlines(const Outline *wanted, const Outline *found, double radius, bool shortest,
                  bool *marks);
