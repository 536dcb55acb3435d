/* The leading eigenpairs of a graph: W f = lambda D f, with D the diagonal of degrees. */
#pragma once

#include "vseg/graph/sparse.h"

typedef struct {
    double *values; /* from the largest, which is 1; one for each column */
    Block vectors;  /* f' D f = 1. A graph with too few nodes leaves the last ones 0 */
    float *degrees;
} Spectrum;

/* Works until each of the first `count` values moves by less than `tolerance` times the distance
 * of the last of them from 1. */
Spectrum spectrum_new(int nodes, const Link *links, int link_count, int count, double tolerance);
void spectrum_free(Spectrum *spectrum);
