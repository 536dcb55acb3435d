/* One view's maps from its sources. The caller releases the maps that these leave. */
#pragma once

#include "mvs/engine/problem.h"

/* From random planes, coarse to fine. Of `maps` it reads only the layout of the visibility. */
void solve_from_scratch(const Task *task, Maps *maps);
/* From the given maps, which it replaces. */
void solve_from_maps(const Task *task, Maps *maps);
/* Adds the support, and clears the depths and normals that lack it. */
void filter_maps(const Task *task, Maps *maps);

void maps_release(const Backend *backend, Maps *maps);
