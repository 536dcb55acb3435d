/* The clusters that grow from the unclaimed pixels of one view, its seeds. */
#pragma once

#include "mvs/engine/settings.h"
#include "mvs/fuse/cloud.h"
#include "mvs/fuse/sheet.h"

/* The views that can add to a view's clusters. */
enum { MAX_NEIGHBOURS = 30 };

typedef struct Clusters Clusters;

/* Keeps its own copy of the seeds' depths. */
Clusters *clusters_new(const Sheet *seeds, FusionRules rules);
void clusters_free(Clusters *clusters);

/* Claims the pixels of the next neighbour that agree with a seed. */
void clusters_grow(Clusters *clusters, Sheet *neighbour);
/* Gives the number of points in a row. Member 0 is the seeds' view; the neighbours follow. */
int clusters_points(const Clusters *clusters, int y, Point *points);
