/* A small grey copy of a view, and its corners. */
#pragma once

#include "mvs/view.h"

enum { THUMBNAIL_SIDE = 640, MAX_CORNERS = 1536 };

/* One block of memory, to be kept in a file. */
typedef struct {
    Pinhole camera; /* of the copy */
    int count;
    int leading; /* the first so many are the best of their neighbourhoods */
    float x[MAX_CORNERS], y[MAX_CORNERS];
    uint8_t grey[THUMBNAIL_SIDE * THUMBNAIL_SIDE];
} Corners;

bool corners_find(const View *view, Corners *corners);
