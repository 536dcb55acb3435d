/* Positions in single precision, relative to an origin near them, and a search among them. */
#pragma once

#include "base/linear.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float at[3];
} Point;

typedef struct {
    Point *items;
    size_t count;
} Points;

static inline Point point_of(Vec3 v)
{
    return (Point){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline Vec3 point_position(Point p)
{
    return (Vec3){p.at[0], p.at[1], p.at[2]};
}

enum { FINE, COARSE, TOLERANCES };

/* For each query, the first tolerance within which some target lies, or TOLERANCES. The caller
 * frees the result. Reorders the targets. */
uint8_t *grade_by_distance(Points queries, Points targets, const double tolerance[TOLERANCES]);
