/* Chooses one view's sources and depth range from its sparse points. */
#pragma once

#include "mvs/scene.h"
#include "mvs/sparse/points.h"

/* What the views of a scene share while they are ranked. */
typedef struct {
    Scene *scene;
    const Vec3 *centres;
    int wanted; /* the most sources to choose */
} Ranking;

/* Each thread needs its own: an int for each view, all 0 between calls. */
typedef int *RankScratch;

/* Sets the view's sources and range. On entry these hold the sources to choose among and the range
 * to keep, if there are any; a range of 0 is unknown. */
void rank_sources(const Ranking *ranking, int view, const SparsePoints *points,
                  RankScratch scratch);

/* Lists up to `capacity` other views that face the same half of the world, the nearest first. */
int nearest_views(const Scene *scene, const Vec3 *centres, int view, int capacity, int *nearest);
