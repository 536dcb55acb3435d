/* The clusters that grow from the unclaimed pixels of one view, its seeds. */
#pragma once

#include "mvs/engine/settings.h"
#include "mvs/fuse/cloud.h"
#include "mvs/fuse/sheet.h"

/* The views that can add to a view's clusters. */
enum { MAX_NEIGHBOURS = 30 };

typedef struct Clusters Clusters;

/* With room for views of that many pixels. */
Clusters *clusters_new(size_t pixels);
void clusters_free(Clusters *clusters);

/* Starts afresh, with its own copy of the seeds' depths. */
void clusters_begin(Clusters *clusters, const Sheet *seeds, FusionRules rules);
/* Claims the pixels of the next neighbour that agree with a seed. */
void clusters_grow(Clusters *clusters, Sheet *neighbour);
/* Gives the number of points in a row. Member 0 is the seeds' view; the neighbours follow. */
int clusters_points(const Clusters *clusters, int y, Point *points);
