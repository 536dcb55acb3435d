/* Gives each view its source views and depth range. */
#pragma once

#include "mvs/scene.h"

typedef struct {
    int sources;      /* at most; 0 leaves it to the preset */
    double near, far; /* bounds for all depths; 0 where not given */
} SelectOptions;

/* Writes the whole stream, and releases each view once it is written. */
bool select_sources(Scene *scene, const SelectOptions *options, const CommonOptions *common,
                    Output *output);
