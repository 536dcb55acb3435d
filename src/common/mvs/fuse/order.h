/* The order in which views seed points, and the later views that each one draws on. */
#pragma once

#include "mvs/fuse/clusters.h"
#include "mvs/worklist.h"

typedef struct {
    int views[MAX_NEIGHBOURS + 1], count; /* the seeds' view, then its neighbours */
    int64_t support;                      /* summed over its pixels */
} Turn;

/* A turn for each listed view, the best-supported first. The caller frees them; NULL on failure. */
Turn *plan_turns(const Scene *scene, const Worklist *list);
