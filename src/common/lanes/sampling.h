/* Bilinear samples of a texture on a small affine grid: the one primitive that each back end does
 * its own way. Pixel centres are at whole coordinates.
 *
 *   sample_window(texture, grid, side, active, samples)
 *
 * fills side x side samples, row by row, centred on (u, v). Times SAMPLE_UNIT they are the
 * texture's values. In active lanes the centre must lie in the image and the rest within
 * TEXTURE_REACH of it; the other lanes get arbitrary finite values.
 *
 *   sample_pixels(texture, x, y)
 *
 * gives the pixels from (x, y) on, one for each lane. */
#pragma once

#include "lanes/lanes.h"
#include "lanes/texture.h"

typedef struct {
    vfloat u, v;               /* the centre */
    vfloat u_across, v_across; /* from one sample to the next in a row */
    vfloat u_down, v_down;     /* from one row to the next */
} SampleGrid;

#ifdef LANES_ON_GPU
#include "lanes/sampling_gpu.h"
#else
#include "lanes/sampling_cpu.h"
#endif
