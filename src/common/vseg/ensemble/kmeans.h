/* k-means on points that each stand for many voxels. */
#pragma once

#include "vseg/graph/sparse.h"

/* Clusters the directions of the block's first `count` rows, in its first `dimensions` columns.
 * Gives each a label below `clusters`, just as if it had been listed `sizes` times over. */
int *cluster_directions(const Block *block, const float *sizes, int count, int dimensions,
                        int clusters, int seed);
