/* Labelled clips in memory, and the sub-sequences that training learns from. */
#pragma once

#include "vseg/ensemble/graph.h"
#include "vseg/eval/truth.h"
#include "vseg/learn/features.h"

typedef struct {
    int frame;
    Raster atoms; /* each pixel's atom, at the view's size */
    Annotation annotations[MAX_ANNOTATORS];
} KeyFrame;

/* From one labelled frame to the next. */
typedef struct {
    const KeyFrame *keys;
    int key_count;
    int offsets[2]; /* of each key frame's atoms among the graph's */
    Volume volume;
    Graph graph;
    int *regions, region_count; /* each node's true region, or -1 */
    double features[FEATURES];
} Example;

typedef struct {
    char *name;
    Clip clip;
    Frame **frames;
    KeyFrame *keys;
    Example *examples;
    int frame_count, key_count, example_count;
} LabelledClip;

bool labelled_clip_read(LabelledClip *clip, const char *truth, char *stream);
void labelled_clip_free(LabelledClip *clip);

/* Scores a label for each of the graph's atoms. */
Score example_score(const Example *example, const int *labels);
/* Scores the whole clip, as vseg-ensemble would segment it with weights for each window. */
Score labelled_clip_score(const LabelledClip *clip,
                          Weights (*weigh)(const void *context, const double features[FEATURES]),
                          const void *context);
