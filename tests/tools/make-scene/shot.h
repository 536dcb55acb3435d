/* One photograph of a world. */
#pragma once

#include "image/raster.h"
#include "mvs/model/lens.h"
#include "trace.h"

typedef struct {
    Lens lens;
    Pose pose;
    Sight sight;
    Vec3 sun;
    double exposure;
    double noise; /* its standard deviation, in grey levels */
    uint64_t seed;
} Shot;

/* The world's unit ray through a position in the image; NaN outside a fisheye's circle. */
Vec3 shot_ray(const Shot *shot, double x, double y);
/* The truth is z-depth: infinite for the sky, and 0 for a passer-by. */
void shot_render(const Shot *shot, Raster *image, Raster *truth);
