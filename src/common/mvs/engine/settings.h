/* All that tells one preset from another. */
#pragma once

#include "base/tool.h"
#include "mvs/ablation.h"
#include "mvs/engine/model.h"
#include "mvs/engine/schedule.h"

/* fuse/clusters.c */
typedef struct {
    double depth_tolerance; /* relative */
    double max_parallax;    /* pixels */
    double min_cosine;      /* between the normals */
    double max_coarseness;  /* a seed gives way to a pixel this much smaller on the surface */
    int min_members;
} FusionRules;

typedef struct {
    Model model;
    FusionRules fusion;
    int sources;        /* that mvs-select chooses unless it is told otherwise */
    int max_sources;    /* that the engine uses */
    int coarsest_side;  /* the pyramid starts where the longer side is at most this */
    int zoom_levels;    /* that a pyramid has beyond those, for views with shorter lenses */
    int segment;        /* the rows that a sweep propagates along at a stretch */
    int earlier_sweeps; /* that count towards the narrowing of perturbations */
    Schedule coarsest, middle, second, finest;
} Settings;

/* `refining` gives the settings of the stages that start from maps. */
Settings settings_for(Preset preset, unsigned without, bool refining);

static inline int level_count(const Settings *settings, int width, int height)
{
    int count = 1;
    while ((width > height ? width : height) >> (count - 1) > settings->coarsest_side)
        count++;
    return count;
}

static inline Schedule level_schedule(const Settings *settings, int level, int count)
{
    return level == count - 1 ? settings->coarsest
           : level == 0       ? settings->finest
           : level == 1       ? settings->second
                              : settings->middle;
}
