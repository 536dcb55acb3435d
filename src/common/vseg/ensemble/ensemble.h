/* From a pool stream to the same stream with one segmentation added. */
#pragma once

#include "base/output.h"
#include "base/tool.h"

typedef struct {
    const char *model; /* NULL for the one built in */
    bool fixed, partial;
    const char *alpha, *beta; /* as typed, or NULL */
    double threshold;         /* 0 leaves it to the model */
    int segments;             /* 0 to choose */
    int seed;
    Preset preset;
} EnsembleOptions;

bool ensemble_run(const TextList *paths, const EnsembleOptions *options, Output *output);
