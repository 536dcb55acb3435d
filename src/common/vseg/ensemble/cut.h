/* One segmentation from the graph: a normalised cut, then merging. */
#pragma once

#include "vseg/ensemble/graph.h"
#include "vseg/ensemble/spectrum.h"
#include "vseg/window.h"

enum { MAX_SEGMENTS = 200 };

/* With as many eigenvectors as the cut needs. For `segments`, 0 leaves their number open. */
Spectrum cut_spectrum(const Graph *graph, const Link *links, int segments);
/* Each atom's segment, from 1. */
int *cut_graph(const Volume *volume, const Graph *graph, const Weights *weights, const Spectrum *spectrum, int segments);
/* Sets the `segments` of the window's new frames. New labels count on from `*last_label`. */
void segment_window(const Window *window, const Volume *volume, int members, const Weights *weights,
                    int segments, int *last_label);
