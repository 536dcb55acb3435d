/* From posed cameras, in double precision, to the geometry that the kernels use. */
#pragma once

#include "mvs/engine/pyramid.h"
#include "mvs/pinhole.h"

/* A view in a back end's memory. A stage fills what it needs. */
typedef struct {
    Pinhole camera;
    Pyramid pyramid;
    DepthCodes depth;
} Frame;

typedef struct {
    const Backend *backend;
    const Settings *settings;
    const Frame *reference, *sources[KERNEL_SOURCES];
    int source_count;
    int32_t *colours[MAX_LEVELS]; /* the reference's, which solving uses up */
    double near, far;
    bool bounded;
    uint64_t seed;
} Task;

/* The levels that a pyramid needs beyond its own, where focal lengths differ by up to this factor.
 */
int zoom_levels_for(double focal_ratio);

/* All but the reference's arrays. */
Problem problem_of(const Task *task, int level, bool transposed);
