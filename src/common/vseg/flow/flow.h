/* Dense optical flow. It serves between two frames and between the two eyes. */
#pragma once

#include "image/plane.h"

enum { PYRAMID_MAX_LEVELS = 12 };

typedef struct {
    int levels;
    Plane level[PYRAMID_MAX_LEVELS]; /* grey, from 0 to 255; level 0 has the full size */
} FlowPyramid;

typedef struct {
    float x, y;
} Shift;

/* Pixel (x, y) of one image is seen at (x + u, y + v) in the other. */
typedef struct {
    Plane u, v;
} Flow;

/* Takes the plane over. */
FlowPyramid flow_pyramid_new(Plane grey);
void flow_pyramid_free(FlowPyramid *pyramid);

/* The images have the same size. They may differ in brightness. */
Flow flow_between(const FlowPyramid *from, const FlowPyramid *to);
void flow_free(Flow *flow);
