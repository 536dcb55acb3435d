/* The planes that a sweep proposes to a pixel: see the TRY_ bits. */
#pragma once

#include "mvs/engine/kernels/newton.h"

typedef struct {
    int x, y, direction;
    bool continues; /* the row before is in this segment */
} Place;

KERNEL Plane plane_from(const Surface *surface, ptrdiff_t at, int dx, int dy)
{
    return plane_moved(plane_load(surface, at), splat((float)-dx), splat((float)-dy));
}

/* Of eight planes around a pixel, the one that is firmest, nearest in colour and new to it. Each
 * lane picks its own, so one round of windows serves them all. */
KERNEL Plane promising_plane(const SweepArguments *a, Place place, Plane best, int reach)
{
    Grid grid = a->problem.grid;
    vint colour = load_int(a->problem.reference + grid_at(grid, place.x, place.y));
    vfloat most = splat(0);
    Plane chosen = best;
    UNROLL
    for (int i = 0; i < 8; i++) {
        int cell = i + i / 4, length = cell % 2 ? reach : (reach + 1) / 2;
        int dx = (cell % 3 - 1) * length, dy = (cell / 3 - 1) * length;
        ptrdiff_t there = grid_near(grid, place.x + dx, place.y + dy);
        Plane plane = plane_from(&a->from, there, dx, dy);
        vint other = load_int(a->problem.reference + there);
        vfloat likeness = bell(colour_distance(other, colour), 16) + 0.05F;
        vfloat novelty =
            minimum(plane_gap(plane, best) - a->problem.model.search.same_plane, splat(1));
        vfloat promise =
            likeness * novelty * minimum(firmness_load(&a->from, there) + 0.05F, splat(3));
        vint better =
            in_grid(grid, place.x + dx, place.y + dy) & is_unmasked(other) & (promise > most);
        chosen = plane_choose(better, plane, chosen);
        most = choose(better, promise, most);
    }
    return chosen;
}

KERNEL Plane tilted_plane(const Problem *problem, Plane plane, Vector ray, float amount,
                          vuint *random)
{
    Vector normal = plane_normal(problem, plane, ray);
    normal.x += amount * next_signed(random);
    normal.y += amount * next_signed(random);
    normal.z += amount * next_signed(random);
    return plane_with_normal(problem, plane.disparity, normal, ray);
}

KERNEL Plane propose(const SweepArguments *a, const Pixel *pixel, Place place, int hypothesis,
                     Plane best, vfloat dissent, vuint *random)
{
    const Problem *problem = &a->problem;
    Vector ray = ray_through(problem, pixel->x, pixel->y);
    float nudge = a->perturbation * problem->model.search.depth_share;
    switch (hypothesis) {
    case TRY_PREVIOUS:
        return pixel->neighbours[NEIGHBOUR_BEFORE].plane;
    case TRY_SOURCE:
        return plane_at_disparity(best, dissent);
    case TRY_RANDOM_DEPTH:
        return plane_at_disparity(best, random_disparity(problem, random));
    case TRY_RANDOM_NORMAL:
        return plane_with_normal(problem, best.disparity, random_direction(random), ray);
    case TRY_RANDOM_PLANE:
        return random_plane(problem, ray, random);
    case TRY_NEAR_DEPTH:
        return plane_at_disparity(best, best.disparity * (1.0F + nudge * next_signed(random)));
    case TRY_NEAR_NORMAL:
        return tilted_plane(problem, best, ray, a->perturbation, random);
    default: {
        int times = hypothesis == TRY_CLOSE ? 1 : hypothesis == TRY_MIDWAY ? 3 : 9;
        return promising_plane(a, place, best, times * a->step.reach);
    }
    }
}

/* The lanes in which a hypothesis is worth its windows. */
KERNEL vint worth_trying(const Problem *problem, int hypothesis, Plane plane, const Estimate *best)
{
    const SearchModel *model = &problem->model.search;
    vint lanes = is_allowed(problem, plane) & (plane_gap(plane, best->plane) > model->same_plane);
    bool blind = hypothesis & (TRY_RANDOM_DEPTH | TRY_RANDOM_NORMAL | TRY_RANDOM_PLANE);
    return blind ? lanes & (best->energy > model->settled_energy) : lanes;
}
