/* From a video to a stream of cues and segmentations. */
#pragma once

#include "base/output.h"
#include "vseg/video/source.h"

typedef struct {
    int layout;     /* a Layout */
    int kilopixels; /* 0 leaves the working size to the preset */
    Preset preset;
    bool no_depth;
    const char *source; /* NULL for the first path */
    TextList added;     /* each NAME=DIR */
} PoolOptions;

/* Checks the form of the added members: a matter of usage. */
bool pool_check_added(const TextList *added);
/* One path or two. */
bool pool_run(const TextList *paths, const PoolOptions *options, Output *output);
