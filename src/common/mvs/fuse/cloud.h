/* The fused points on their way to a PLY file. */
#pragma once

#include "base/draft.h"
#include "mvs/scene.h"

typedef struct {
    Vec3 position;
    float normal[3];
    uint8_t colour[3];
    uint32_t members; /* bit i: the i-th view of the point's batch has a pixel in it */
} Point;

typedef enum { PRECISION_AUTO, PRECISION_FLOAT, PRECISION_DOUBLE } Precision;

typedef struct {
    int precision;     /* a Precision */
    const double *box; /* the least x, y, z and the greatest; NULL keeps all points */
    double voxel;      /* the side of the cubes that keep one point each; 0 for none */
} CloudOptions;

typedef struct {
    CloudOptions options;
    Draft vertices, views;
    int *ranks; /* the index by which COLMAP knows each view */
    struct Thinning *thinning;
    int64_t count, outside; /* the latter were not in the box */
} Cloud;

/* `visibility` gets COLMAP's fused.ply.vis, unless it is NULL. Close the cloud even if this fails.
 */
bool cloud_open(Cloud *cloud, const Scene *scene, const CloudOptions *options, Output *ply,
                Output *visibility);
/* `views` has the scene's index for each bit of the points' members. */
bool cloud_add(Cloud *cloud, const Point *points, size_t count, const int *views);
bool cloud_finish(Cloud *cloud);
void cloud_close(Cloud *cloud);
