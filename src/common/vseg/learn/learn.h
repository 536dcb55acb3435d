/* From labelled clips to a model, or to its cross-validated scores. */
#pragma once

#include "base/options.h"
#include "vseg/learn/train.h"

enum { FEWEST_SOURCES = 2 };

typedef struct {
    Training training;
    int span;  /* an ExampleSpan */
    int folds; /* 0 to train on all the clips */
    bool oracle, json;
    const char *note;
    const char *output; /* of the model; NULL for standard output, unless scores go there */
} LearnOptions;

/* The paths are pairs: a truth folder, then a pool stream. */
bool learn_run(const TextList *paths, const LearnOptions *options);
