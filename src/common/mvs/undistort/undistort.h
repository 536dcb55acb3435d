/* Begins a stream: a model's photographs as pinhole views. */
#pragma once

#include "base/output.h"
#include "base/tool.h"
#include "mvs/model/model.h"

typedef struct {
    int max_size;      /* of a view's longer side; 0 for no limit */
    double depth_unit; /* 0 if not given */
    Preset preset;
} UndistortOptions;

/* Checks every file before it writes anything. */
bool undistort(const Model *model, const UndistortOptions *options, Output *output);
