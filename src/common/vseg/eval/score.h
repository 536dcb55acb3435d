/* Boundary and volume precision and recall (BPR and VPR), as the VSB100 benchmark defines them. */
#pragma once

#include "vseg/eval/outline.h"
#include "vseg/graph/links.h"

enum { MAX_ANNOTATORS = 16 };

typedef enum { METRIC_BPR, METRIC_VPR, METRIC_AM, METRIC_HM, METRIC_COUNT } Metric;
extern const char *const metric_names[];

/* One annotator's labels for one frame; empty if they skipped it. */
typedef struct {
    Raster labels;
    Outline outline; /* clear of void */
} Annotation;

/* Takes the labels over. */
Annotation annotation_new(Raster labels);
void annotation_free(Annotation *annotation);

typedef struct {
    double recalled, wanted, right, found;
} Counts;

typedef struct {
    Counts boundary, volume;
} Score;

/* A score in the making. A zeroed one is empty. */
typedef struct {
    Counts boundary;
    Links overlaps[MAX_ANNOTATORS]; /* from a result's label to an annotator's */
    double *voxels[MAX_ANNOTATORS]; /* for each of those */
} Tally;

/* Adds a frame's 16-bit labels, where 0 means unassigned. */
void tally_add(Tally *tally, const Raster *labels, const Annotation annotations[MAX_ANNOTATORS]);
/* Empties the tally. */
Score tally_finish(Tally *tally);

void counts_add(Counts *sum, Counts counts);
double counts_recall(Counts counts);
double counts_precision(Counts counts);
double score_metric(Score score, Metric metric);
