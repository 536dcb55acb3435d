/* Scores depth maps and clouds against the truth. */
#pragma once

#include "base/tool.h"
#include "mvs/eval/points.h"

typedef struct {
    const char *scene;
    const char *depth_folder, *cloud; /* with neither, the streams' depths are scored */
    TextList streams;
    bool partial;
    double tolerance[TOLERANCES]; /* 0 to read them from the scene */
} EvalOptions;

/* Writes one line of JSON. */
bool evaluate(const EvalOptions *options, FILE *file);
