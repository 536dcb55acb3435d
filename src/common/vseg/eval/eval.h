/* Scores results against their truth, and prints the figures. */
#pragma once

#include "base/options.h"

typedef struct {
    bool members; /* of a stream, each alone */
    bool json;
} EvalOptions;

/* The paths are pairs: a truth folder, then a folder of labels or a stream. */
bool eval_run(const TextList *paths, const EvalOptions *options, FILE *file);
