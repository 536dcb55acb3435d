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

/* An example runs from a labelled frame to the last that one window holds, or to the next. */
typedef enum { SPAN_WINDOW, SPAN_PAIR } ExampleSpan;
extern const char *const span_names[];

typedef struct {
    const KeyFrame *keys;
    int key_count;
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

bool labelled_clip_read(LabelledClip *clip, const char *truth, char *stream, ExampleSpan span);
void labelled_clip_free(LabelledClip *clip);

/* Scores a label for each of the graph's atoms. */
Score example_score(const Example *example, const int *labels);
/* Scores the whole clip, as vseg-ensemble would segment it with weights for each window. */
Score labelled_clip_score(const LabelledClip *clip,
                          Weights (*weigh)(const void *context, const double features[FEATURES]),
                          const void *context);
