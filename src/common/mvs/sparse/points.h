/* The sparse points that one view sees. In a stream each view carries its own, and each point names
 * other views that see it, so that no tool needs a whole scene's points in memory. */
#pragma once

#include "mvs/view.h"

enum { MAX_OBSERVERS = 48 };
/* Ids from here on are of points that mvs-select found. Only the view that found one carries it. */
#define FIRST_FOUND_ID 0x80000000U

typedef struct {
    Vec3 position; /* in the world */
    uint32_t id;
    int count;
    int observers[MAX_OBSERVERS]; /* other views that see it; a sample, if there are more */
} SparsePoint;

typedef struct {
    SparsePoint *items;
    int count;
} SparsePoints;

void sparse_points_add(SparsePoints *points, const SparsePoint *point);
/* By id, keeping one point for each. */
void sparse_points_sort(SparsePoints *points);

/* Gives a view's record those of the points that lie in its field of view. */
void sparse_points_store(const SparsePoints *points, const Pinhole *camera, Record *record);
/* Appends a view's points, if it has any. The caller frees the items, even if this fails. */
bool sparse_points_load(const View *view, int view_count, SparsePoints *points);
/* Without reading them. */
int sparse_points_count(const View *view);
