/* The ensemble's graph over a window, reduced to minimally overlapping superpixels. */
#pragma once

#include "vseg/ensemble/weights.h"
#include "vseg/volume.h"

/* Its weight is alpha[member] * size * exp(-beta . distance). */
typedef struct {
    int a, b, member;
    float size, distance[CUE_COUNT];
} Edge;

/* The nodes are the groups, then the members' segments. A group is a minimally overlapping
 * superpixel: all the voxels that no member tells apart. */
typedef struct {
    int members, groups, nodes;
    int *group_of;   /* for each atom of the volume */
    float *sizes;    /* of each group, in voxels */
    int *segment_of; /* the node for each group and member; -1 where it is unlabelled */
    Edge *edges;     /* the alpha edges, then the beta edges */
    int edge_count, alpha_count;
    Links neighbours; /* finds a beta edge by its ends */
    Links contacts;   /* between groups; the sum is the part that lies within frames */
} Graph;

Graph graph_new(const Volume *volume, Frame *const *frames, int members);
/* The same over a given grouping of the atoms, which it takes over. It must refine every member. */
Graph graph_of_groups(const Volume *volume, Frame *const *frames, int members, int *group_of);
void graph_free(Graph *graph);

/* exp(-beta . distance) */
float edge_likeness(const Edge *edge, const Weights *weights);
/* A link for each edge, with its weight. */
Link *graph_weigh(const Graph *graph, const Weights *weights);

/* Between two segments of one member that touch. */
static inline const Edge *graph_beta_edge(const Graph *graph, int a, int b)
{
    return &graph->edges[graph->alpha_count + links_find(&graph->neighbours, a, b)];
}

static inline int *graph_segments(const Graph *graph, int group)
{
    return graph->segment_of + (size_t)group * graph->members;
}
