/* From a pool stream to the same stream with one segmentation added. */
#pragma once

#include "base/options.h"
#include "base/output.h"

typedef struct {
    const char *model; /* NULL for the one built in */
    bool fixed;
    const char *alpha, *beta; /* as typed, or NULL */
    int segments;             /* 0 to choose */
} EnsembleOptions;

bool ensemble_run(const TextList *paths, const EnsembleOptions *options, Output *output);
