/* The three stages that work view by view: mvs-patchmatch, mvs-geomrefine and mvs-filter. */
#pragma once

#include "mvs/scene.h"

enum {
    STAGE_TAKES =
        TAKES_OUTPUT | TAKES_SEED | TAKES_PRESET | TAKES_DEVICE | TAKES_VIEWS | TAKES_PARTIAL
};
extern const Option stage_options[];

/* Reads the tool's streams, and writes the chosen views with the stage's maps. */
bool stage_run(Stage stage, const CommonOptions *options);
