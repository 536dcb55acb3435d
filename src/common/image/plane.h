/* One channel of floats with a margin all round, so that filters need no tests at the edges. */
#pragma once

#include <stddef.h>

/* On the right, the margin is wider by a whole vector: a row's last store may overrun. */
enum { PLANE_MARGIN = 16 };

typedef struct {
    int width, height;
    ptrdiff_t stride;
    float *origin; /* pixel (0, 0) */
} Plane;

/* Neither the pixels nor the margin are set. */
Plane plane_new(int width, int height);
Plane plane_zeroed(int width, int height);
Plane plane_copy(const Plane *plane);
void plane_free(Plane *plane);
void planes_free(Plane *planes, int count);

/* Repeats the edge pixels into the margin, `reach` rows up and down and all the way sideways. */
void plane_extend(const Plane *plane, int reach);

static inline float *plane_row(const Plane *plane, int y)
{
    return plane->origin + y * plane->stride;
}
