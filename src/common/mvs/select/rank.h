/* Chooses one view's sources and depth range from the sparse points. */
#pragma once

#include "mvs/tracks.h"

typedef struct {
    int sources[MAX_SOURCES], count; /* the best first */
    double near, far;                /* 0 if unknown */
} Choice;

/* What the views of a scene share while they are ranked. */
typedef struct {
    const Scene *scene;
    const Tracks *tracks;
    const Vec3 *centres;
    int wanted; /* the most sources to choose */
} Ranking;

/* Each thread needs its own: an int for each view, all 0 between calls. */
typedef int *RankScratch;

/* On entry the choice holds the sources to choose among and the range to keep, if there are any. */
void rank_sources(const Ranking *ranking, int view, RankScratch scratch, Choice *choice);

/* Lists up to `capacity` other views that face the same half of the world, the nearest first. */
int nearest_views(const Scene *scene, const Vec3 *centres, int view, int capacity, int *nearest);
