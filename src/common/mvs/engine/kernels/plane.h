/* A pixel's plane: its disparity d and the slopes (a, b) of d in the image.
 *
 * With the pixel's ray r = ((x - cx) / fx, (y - cy) / fy, 1), the plane's points p satisfy m . p =
 * 1 for m = (a fx, b fy, d - a (x - cx) - b (y - cy)). Its normal towards the camera is -m / |m|,
 * and its intersection with a neighbour's ray is one multiply-add away. */
#pragma once

#include "mvs/engine/kernels/grid.h"

/* The cosine of the most oblique angle at which a surface is seen. */
#define MIN_FACING 0.07F

typedef struct {
    vfloat x, y, z;
} Vector;

typedef struct {
    vfloat disparity, slope_x, slope_y;
} Plane;

KERNEL vfloat dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* |a x b|^2 */
KERNEL vfloat cross_squared(Vector a, Vector b)
{
    Vector cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return dot(cross, cross);
}

KERNEL Vector scaled(Vector a, vfloat factor)
{
    Vector result = {a.x * factor, a.y * factor, a.z * factor};
    return result;
}

KERNEL Vector unit(Vector a)
{
    return scaled(a, inverse_root(dot(a, a) + 1e-30F));
}

KERNEL Vector ray_through(const Problem *problem, vfloat x, vfloat y)
{
    Vector ray = {(x - problem->cx) * (1 / problem->fx), (y - problem->cy) * (1 / problem->fy),
                  splat(1)};
    return ray;
}

KERNEL Plane plane_load(const Surface *surface, ptrdiff_t at)
{
    vint slopes = load_int(surface->slopes + at);
    Plane plane = {load(surface->disparity + at), from_upper_half(slopes),
                   from_bits(slopes & ~0xffff)};
    return plane;
}

KERNEL vfloat firmness_load(const Surface *surface, ptrdiff_t at)
{
    return from_upper_half(load_pairs(surface->firmness + at));
}

KERNEL void plane_store(const Surface *surface, ptrdiff_t at, Plane plane, vfloat firmness)
{
    store(surface->disparity + at, plane.disparity);
    store_int(surface->slopes + at,
              (vint)(upper_half(plane.slope_x) | upper_half(plane.slope_y) << 16));
    store_pairs(surface->firmness + at, (vint)upper_half(firmness));
}

/* How far two planes of one pixel lie apart across a window. */
KERNEL vfloat plane_gap(Plane a, Plane b)
{
    vfloat bend = absolute(a.slope_x - b.slope_x) + absolute(a.slope_y - b.slope_y);
    return absolute(a.disparity - b.disparity) + 3.5F * bend;
}

KERNEL vint is_allowed(const Problem *problem, Plane plane)
{
    return (plane.disparity > problem->floor) & (plane.disparity < problem->ceiling);
}

KERNEL Plane plane_choose(vint mask, Plane yes, Plane no)
{
    Plane plane = {choose(mask, yes.disparity, no.disparity), choose(mask, yes.slope_x, no.slope_x),
                   choose(mask, yes.slope_y, no.slope_y)};
    return plane;
}

/* The same plane, as the pixel at an offset holds it. */
KERNEL Plane plane_moved(Plane plane, vfloat dx, vfloat dy)
{
    plane.disparity += plane.slope_x * dx + plane.slope_y * dy;
    return plane;
}

/* The plane with the same normal at another disparity. */
KERNEL Plane plane_at_disparity(Plane plane, vfloat disparity)
{
    vfloat ratio = disparity / plane.disparity;
    Plane result = {disparity, plane.slope_x * ratio, plane.slope_y * ratio};
    return result;
}

KERNEL Vector plane_normal(const Problem *problem, Plane plane, Vector ray)
{
    Vector m = {plane.slope_x * -problem->fx, plane.slope_y * -problem->fy, -plane.disparity};
    m.z -= m.x * ray.x + m.y * ray.y;
    return unit(m);
}

/* The normal may have any length and either sign. A zero one faces the image plane. */
KERNEL Plane plane_with_normal(const Problem *problem, vfloat disparity, Vector normal, Vector ray)
{
    vfloat facing = dot(normal, ray);
    vfloat least = MIN_FACING * root(dot(normal, normal) * dot(ray, ray)) + 1e-9F;
    facing = choose(facing < 0.0F, minimum(facing, -least), maximum(facing, least));
    vfloat scale = problem->model.slanted ? disparity / facing : splat(0);
    Plane plane = {disparity, normal.x * scale * (1 / problem->fx),
                   normal.y * scale * (1 / problem->fy)};
    return plane;
}

KERNEL vfloat next_signed(vuint *random)
{
    return 2.0F * next_uniform(random) - 1.0F;
}

/* Nearly uniform over the hemisphere: a uniform height, and twice an angle within 90 degrees of
 * the x axis whose half has the tangent t. */
KERNEL Vector random_direction(vuint *random)
{
    vfloat z = next_uniform(random), t = next_signed(random);
    t *= 0.785398F + 0.214602F * t * t;
    vfloat cosine = (1.0F - t * t) / (1.0F + t * t), sine = t * (1.0F + cosine),
           radius = root(1.0F - z * z);
    Vector direction = {radius * (2.0F * cosine * cosine - 1.0F), radius * 2.0F * sine * cosine, z};
    return direction;
}

KERNEL vfloat random_disparity(const Problem *problem, vuint *random)
{
    return problem->lowest + (problem->highest - problem->lowest) * next_uniform(random);
}

KERNEL Plane random_plane(const Problem *problem, Vector ray, vuint *random)
{
    vfloat disparity = random_disparity(problem, random);
    return plane_with_normal(problem, disparity, random_direction(random), ray);
}

KERNEL void start_at_random(const SurfaceArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    ptrdiff_t at = grid_at(problem->grid, x, y);
    vuint random = random_state(a->seed, x, y);
    Vector ray = ray_through(problem, to_float(x + lane_index()), splat((float)y));
    plane_store(&a->surface, at, random_plane(problem, ray, &random), splat(0));
    for (int s = 0; s < problem->source_count; s++) {
        store_share(problem->visibility + grid_layer(problem->grid, s) + at, splat(0.5F));
        store_share(problem->prior + grid_layer(problem->grid, s) + at, splat(1));
    }
}
