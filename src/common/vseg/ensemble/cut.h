/* One segmentation from the graph: a normalised cut, then merging. */
#pragma once

#include "vseg/ensemble/graph.h"
#include "vseg/ensemble/spectrum.h"
#include "vseg/window.h"

enum { MAX_SEGMENTS = 200 };

/* A zeroed one is the default. */
typedef struct {
    int segments; /* 0 leaves their number open */
    bool plain;   /* the clusters are the segments, as in the paper */
    int seed;
} CutRule;

/* With as many eigenvectors as the cut needs. */
Spectrum cut_spectrum(const Graph *graph, const Link *links, CutRule rule);
/* Each atom's segment, from 1. */
int *cut_graph(const Volume *volume, const Graph *graph, const Weights *weights,
               const Spectrum *spectrum, CutRule rule);
/* Sets the `segments` of the window's new frames. New labels count on from `*last_label`. */
void segment_window(const Window *window, const Volume *volume, int members, const Weights *weights,
                    CutRule rule, int *last_label);
