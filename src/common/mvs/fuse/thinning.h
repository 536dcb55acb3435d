/* Merges the points that share a cube of a grid. Memory follows the number of cubes. */
#pragma once

#include "mvs/fuse/cloud.h"

typedef struct Thinning Thinning;

Thinning *thinning_new(double voxel);
void thinning_free(Thinning *thinning);

/* `views` is as for cloud_add(). Gives the number of cubes so far. */
size_t thinning_add(Thinning *thinning, const Point *point, const int *views);
/* The mean of a cube's points. Its members are the first few views that saw any of them. */
Point thinning_mean(const Thinning *thinning, size_t cube, const int **views);
