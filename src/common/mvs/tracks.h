/* Sparse points and the views that see them. In a stream each view carries its own points. */
#pragma once

#include "mvs/scene.h"

enum { MAX_TRACKS = 200000000 };

/* Lists of numbers, end to end. */
typedef struct {
    size_t *ends;
    int *items;
    int count;
} Lists;

typedef struct {
    const int *items;
    int count;
} List;

static inline List lists_get(const Lists *lists, int index)
{
    size_t start = index ? lists->ends[index - 1] : 0;
    return (List){lists->items ? lists->items + start : NULL, (int)(lists->ends[index] - start)};
}

typedef struct {
    Vec3 *positions;
    Lists observers; /* for each point, its views */
    Lists seen;      /* for each view, its points in rising order; see tracks_index() */
} Tracks;

void tracks_add_point(Tracks *tracks, Vec3 position);
/* Of the latest point. */
void tracks_add_observer(Tracks *tracks, int view);
/* Brings `seen` up to date. */
void tracks_index(Tracks *tracks, int view_count);
void tracks_free(Tracks *tracks);

/* Gives a view's record those of the points that lie in its field of view. */
void tracks_store(const Tracks *tracks, List points, const Pinhole *camera, Record *record);
/* Gathers the points of the views that are present. Free the tracks even if this fails. */
bool tracks_load(Tracks *tracks, const Scene *scene);
