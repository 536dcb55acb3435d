/* The M-step: one PatchMatch sweep down or up the columns. Sideways sweeps run on the transpose.
 *
 * Each pixel measures the plane that it has, takes a Newton step from it, and then keeps whichever
 * hypothesis has the least energy. Columns are cut into segments that run side by side. Within one,
 * a pixel sees the plane just found before it; all else comes from the last sweep, so the result
 * does not depend on the order of the segments. */
#pragma once

#include "mvs/engine/kernels/energy.h"

typedef struct {
    Plane plane;
    vfloat energy, firmness;
} Estimate;

/* What the sources say of the plane that a pixel has. */
typedef struct {
    vfloat slope, curvature;       /* sums over the sources, each weighted by its precision */
    vfloat sighted, sighted_error; /* the offset to the depth of a source that disagrees */
    vfloat agreed, agreement;
} Evidence;

typedef struct {
    int x, y, direction;
    bool continues; /* the row before is in this segment */
} Place;

/* The plane of the pixel at an offset, moved here. Where there is none, the pixel's own. */
KERNEL Neighbour neighbour_at(const SweepArguments *a, Place place, int dx, int dy)
{
    Grid grid = a->problem.grid;
    ptrdiff_t here = grid_at(grid, place.x, place.y),
              there = grid_near(grid, place.x + dx, place.y + dy);
    vint other = load_int(a->problem.reference + there);
    vint inside = in_grid(grid, place.x + dx, place.y + dy) & is_unmasked(other);
    bool fresh = place.continues && dx == 0 && dy == -place.direction;
    Plane plane = plane_moved(plane_load(fresh ? &a->to : &a->from, there), splat((float)-dx),
                              splat((float)-dy));
    vfloat difference = colour_distance(other, load_int(a->problem.reference + here));
    Neighbour neighbour = {plane_choose(inside, plane, plane_load(&a->from, here)),
                           where(inside, bell(difference, a->problem.model.t[3]))};
    return neighbour;
}

KERNEL void add_evidence(const Model *model, Evidence *evidence, const Match *match, vfloat weight)
{
    vfloat rho = clamp(match->correlation, 0, 1);
    vfloat precision = weight * square(rho) * square(rho) / (1.0F + model->t[4] - rho);
    evidence->slope += precision * match->slope;
    evidence->curvature += precision * match->curvature;
}

KERNEL void add_sighting(const Model *model, Evidence *evidence, Sighting sighting, vfloat weight)
{
    vfloat agrees = weight * bell(minimum(sighting.error, splat(100)), model->t[5]);
    evidence->agreed += agrees * sighting.offset;
    evidence->agreement += agrees;
    vint disagrees = sighting.known & (sighting.error > 1.0F) & (weight > evidence->sighted_error);
    evidence->sighted = choose(disagrees, sighting.disparity, evidence->sighted);
    evidence->sighted_error = choose(disagrees, weight, evidence->sighted_error);
}

/* Scores the pixel's own plane. A survey also records each source's cost and prior. */
KERNEL Evidence measure(const SweepArguments *a, Pixel *pixel, ptrdiff_t at, Plane plane, int side)
{
    const Problem *problem = &a->problem;
    Evidence evidence = {splat(0), splat(0), splat(0), splat(0), splat(0), splat(0)};
    Vector ray = ray_through(problem, pixel->x, pixel->y),
           normal = plane_normal(problem, plane, ray);
    pixel->present_sum = splat(0);
    for (int s = 0; s < problem->source_count; s++) {
        const Source *source = &problem->sources[s];
        vint lanes = a->costs ? pixel->active : pixel->active & (pixel->weights[s] > 0.0F);
        pixel->present[s] = splat(0);
        if (!a->costs && !any(lanes))
            continue;
        Sighting sighting = {splat_int(0), splat(0), splat(0), splat(0)};
        Warp warp = warp_of(source, pixel->x, pixel->y, plane);
        Match match = match_window(problem, &pixel->window, source, &warp, side, lanes, true);
        pixel->present[s] = pixel->weights[s] *
                            source_energy(problem, source, pixel, plane, &warp, &match, &sighting);
        pixel->present_sum += pixel->present[s];
        add_evidence(&problem->model, &evidence, &match, pixel->weights[s]);
        if (source->depth)
            add_sighting(&problem->model, &evidence, sighting, pixel->weights[s]);
        if (a->costs) {
            ptrdiff_t in_layer = grid_layer(problem->grid, s) + at;
            store_share(a->costs + in_layer,
                        0.5F * (source->depth
                                    ? match.cost + problem->model.t[33] *
                                                       minimum(sighting.error,
                                                               splat(problem->model.max_error))
                                    : match.cost));
            store_share(problem->prior + in_layer,
                        source_prior(&problem->model, &warp,
                                     angles_of(source, ray, plane.disparity, normal)));
        }
    }
    return evidence;
}

/* The step weighs the new evidence against what coarser levels and earlier sweeps found. */
KERNEL Estimate newton_step(const Model *model, const Pixel *pixel, Evidence evidence, Plane plane,
                            vfloat firmness)
{
    Estimate estimate = {plane, pixel->present_sum + roughness(model, pixel, plane),
                         evidence.curvature + model->t[6] * firmness};
    if (model->newton) {
        vfloat pull = model->t[7] * estimate.firmness;
        vfloat step = (pull * evidence.agreed - model->t[8] * evidence.slope) /
                      (estimate.firmness + pull * evidence.agreement + model->t[9]);
        estimate.plane.disparity += clamp(step, -model->t[10], model->t[10]);
        estimate.plane.disparity = maximum(estimate.plane.disparity, 0.5F * plane.disparity);
    }
    return estimate;
}

KERNEL vfloat plane_gap(Plane a, Plane b, float bend_weight)
{
    vfloat bend = absolute(a.slope_x - b.slope_x) + absolute(a.slope_y - b.slope_y);
    return absolute(a.disparity - b.disparity) + bend_weight * bend;
}

/* Of eight planes around a pixel, the one that is firmest, nearest in colour and new to it. */
KERNEL Plane promising_plane(const SweepArguments *a, Place place, Plane best, int reach)
{
    const Model *model = &a->problem.model;
    Grid grid = a->problem.grid;
    vint colour = load_int(a->problem.reference + grid_at(grid, place.x, place.y));
    vfloat most = splat(0);
    Plane chosen = best;
    UNROLL
    for (int i = 0; i < 8; i++) {
        int cell = i + i / 4, length = cell % 2 ? reach : (reach + 1) / 2;
        int dx = (cell % 3 - 1) * length, dy = (cell / 3 - 1) * length;
        ptrdiff_t there = grid_near(grid, place.x + dx, place.y + dy);
        Plane plane =
            plane_moved(plane_load(&a->from, there), splat((float)-dx), splat((float)-dy));
        vfloat gap = plane_gap(plane, best, model->t[12]),
               firmness = load(a->from.firmness + there);
        vfloat likeness =
            bell(colour_distance(load_int(a->problem.reference + there), colour), model->t[48]) +
            model->t[49];
        vfloat promise = likeness * minimum(firmness + model->t[50], splat(model->t[51])) *
                         minimum(gap - model->same_plane, splat(model->t[52]));
        vint better = in_grid(grid, place.x + dx, place.y + dy) & (promise > most);
        chosen = plane_choose(better, plane, chosen);
        most = choose(better, promise, most);
    }
    return chosen;
}

KERNEL Plane propose(const SweepArguments *a, const Pixel *pixel, Place place, int hypothesis,
                     Plane best, vfloat sighted, vuint *random)
{
    const Problem *problem = &a->problem;
    Vector ray = ray_through(problem, pixel->x, pixel->y), normal;
    int reach = a->step.reach;
    switch (hypothesis) {
    case TRY_PREVIOUS:
        return pixel->neighbours[2].plane;
    case TRY_CLOSE:
    case TRY_MIDWAY:
    case TRY_DISTANT:
        return promising_plane(a, place, best,
                               reach * (hypothesis == TRY_CLOSE    ? 1
                                        : hypothesis == TRY_MIDWAY ? 3
                                                                   : 9));
    case TRY_SOURCE:
        return plane_at_disparity(best, sighted);
    case TRY_RANDOM_DEPTH:
        return plane_at_disparity(best, random_disparity(problem, random));
    case TRY_RANDOM_NORMAL:
        return plane_with_normal(problem, best.disparity, random_direction(random), ray);
    case TRY_RANDOM_PLANE:
        return random_plane(problem, ray, random);
    case TRY_NEAR_DEPTH:
        return plane_at_disparity(
            best,
            best.disparity * (1.0F + a->perturbation * problem->model.t[11] * next_signed(random)));
    default:
        normal = plane_normal(problem, best, ray);
        normal.x += a->perturbation * next_signed(random);
        normal.y += a->perturbation * next_signed(random);
        normal.z += a->perturbation * next_signed(random);
        return plane_with_normal(problem, best.disparity, normal, ray);
    }
}

/* The lanes in which a hypothesis is worth its windows. */
KERNEL vint worth_trying(const Problem *problem, const Pixel *pixel, int hypothesis, Plane plane,
                         const Estimate *best)
{
    const Model *model = &problem->model;
    vfloat gap = plane_gap(plane, best->plane, model->t[12]);
    vint lanes = pixel->active & (plane.disparity > problem->floor) &
                 (plane.disparity < problem->ceiling) & (gap > model->same_plane);
    return hypothesis >= TRY_RANDOM_DEPTH && hypothesis <= TRY_RANDOM_PLANE
               ? lanes & (best->energy > model->settled_cost)
               : lanes;
}

KERNEL void update_pixel(const SweepArguments *a, Place place, Pixel *pixel, int side)
{
    const Problem *problem = &a->problem;
    ptrdiff_t at = grid_at(problem->grid, place.x, place.y);
    vuint random = random_state(a->seed, place.x, place.y);
    Plane own = plane_load(&a->from, at);
    own.disparity = clamp(own.disparity, problem->floor, problem->ceiling);
    weigh_views(problem, at, a->step.views, &random, pixel->weights);
    Evidence evidence = measure(a, pixel, at, own, side);
    Estimate best = newton_step(&problem->model, pixel, evidence, own, load(a->from.firmness + at));
    for (int hypothesis = 1; hypothesis <= a->step.tries; hypothesis <<= 1) {
        if (!(a->step.tries & hypothesis))
            continue;
        Plane plane = propose(a, pixel, place, hypothesis, best.plane, evidence.sighted, &random);
        vint lanes = worth_trying(problem, pixel, hypothesis, plane, &best);
        if (!any(lanes))
            continue;
        vfloat energy = plane_energy(problem, pixel, plane, side, lanes, best.energy);
        lanes &= energy < best.energy;
        best.firmness *= choose(lanes & (absolute(plane.disparity - own.disparity) > 1.0F),
                                splat(problem->model.t[13]), splat(1));
        best.plane = plane_choose(lanes, plane, best.plane);
        best.energy = choose(lanes, energy, best.energy);
    }
    plane_store(&a->to, at, best.plane, where(pixel->active, best.firmness));
}

/* `row` counts the steps of the sweep, from where its first segment would begin. */
KERNEL void sweep(const SweepArguments *a, int x, int row, int side, WindowArrays arrays)
{
    const Problem *problem = &a->problem;
    int step = row - a->shift,
        direction = a->step.direction == UP || a->step.direction == LEFT ? -1 : 1;
    if (step < 0)
        return;
    Place place = {x, direction > 0 ? step : problem->grid.height - 1 - step, direction,
                   step > 0 && row % a->segment > 0};
    ptrdiff_t at = grid_at(problem->grid, x, place.y);
    vfloat weights[KERNEL_SOURCES], present[KERNEL_SOURCES];
    Pixel pixel;
    pixel.active =
        in_grid(problem->grid, x, place.y) & is_unmasked(load_int(problem->reference + at));
    if (!any(pixel.active) && !a->costs) {
        plane_store(&a->to, at, plane_load(&a->from, at), splat(0));
        return;
    }
    pixel.x = to_float(x + lane_index());
    pixel.y = splat((float)place.y);
    pixel.weights = weights;
    pixel.present = present;
    pixel.window = window_of(problem, x, place.y, side, arrays);
    UNROLL
    for (int i = 0; i < NEIGHBOURS; i++)
        pixel.neighbours[i] =
            neighbour_at(a, place, i < 2 ? 2 * i - 1 : 0, i < 2 ? 0 : (2 * i - 5) * direction);
    pixel.neighbours[2].weight *= problem->model.t[53];
    pixel.neighbours[3].weight *= problem->model.t[54];
    update_pixel(a, place, &pixel, side);
}

/* The window's side is a constant, so that its loops unroll and a GPU keeps it in registers. */
#define DEFINE_SWEEP(name, side)                                                             \
    KERNEL void name(const SweepArguments *a, int x, int row)                                \
    {                                                                                        \
        enum { SIZE = (side) * (side) };                                                     \
        vfloat weight[SIZE], value[SIZE], gradient_x[SIZE], gradient_y[SIZE], samples[SIZE]; \
        WindowArrays arrays = {weight, value, gradient_x, gradient_y, samples};              \
        sweep(a, x, row, side, arrays);                                                      \
    }

DEFINE_SWEEP(sweep_narrow, NARROW_WINDOW)
DEFINE_SWEEP(sweep_wide, WIDE_WINDOW)
