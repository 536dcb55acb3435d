/* Rays through a world. */
#pragma once

#include "world.h"

/* The solids that some rays from one eye may hit. */
typedef struct {
    Vec3 eye;
    const Solid **solids;
    int count;
} Sight;

typedef struct {
    const Solid *solid; /* NULL for the sky */
    double distance;
    Vec3 normal;
} Hit;

/* The caller frees the `solids` of both. */
Sight sight_of_view(const World *world, int view, Vec3 eye);
/* For the rays within an angle of a unit axis. */
Sight sight_within(const Sight *sight, Vec3 axis, double angle);

/* The ray has unit length. */
Hit trace(const Sight *sight, Vec3 ray);
/* The colour, from 0 to 1, without the detail that a pixel of this angle cannot hold. */
Vec3 shade(const Sight *sight, Vec3 ray, Hit hit, double pixel_angle, Vec3 sun);
