/* Finds sparse points for views whose poses are known. */
#pragma once

#include "mvs/sparse/shelves.h"
#include "mvs/worklist.h"

/* Each view's ids for the points that it finds begin at a multiple of this. */
enum { FOUND_IDS_PER_VIEW = 2048 };

static inline uint32_t found_id(int view, int number)
{
    return FIRST_FOUND_ID + (uint32_t)view * FOUND_IDS_PER_VIEW + number;
}

/* Shelves points for the listed views. Their numbers are below MAX_CORNERS. */
bool match_views(const Scene *scene, const Vec3 *centres, Worklist views, Shelves *found);
