/* The fused points on their way to a PLY file. */
#pragma once

#include "base/linear.h"
#include "base/output.h"

#include <stdint.h>

typedef struct {
    Vec3 position;
    float normal[3];
    uint8_t colour[3];
    uint32_t members; /* bit i: the i-th view of the point's batch has a pixel in it */
} Point;

typedef struct {
    FILE *vertices; /* they wait here, for the header needs their number */
    int64_t count;
} Cloud;

/* Close it even if this fails. */
bool cloud_open(Cloud *cloud);
/* `views` has the scene's index for each bit of the points' members. */
bool cloud_add(Cloud *cloud, const Point *points, size_t count, const int *views);
bool cloud_write(Cloud *cloud, Output *output);
void cloud_close(Cloud *cloud);
