/* The M-step: one PatchMatch sweep down or up the columns. Sideways sweeps run on the transpose.
 *
 * Each pixel measures the plane that it has, takes a Newton step from it, and then keeps whichever
 * hypothesis has the least energy. Columns are cut into segments that run side by side. Within one,
 * a pixel sees the plane just found before it; all else comes from the last sweep, so the result
 * does not depend on the order of the segments. */
#pragma once

#include "mvs/engine/kernels/foresight.h"
#include "mvs/engine/kernels/hypotheses.h"
#include "mvs/engine/kernels/views.h"

/* The share of its firmness that a pixel keeps when it jumps to another surface. */
#define FIRMNESS_AFTER_JUMP 0.7F

/* Where there is no such neighbour, it has the pixel's own plane and no weight. */
KERNEL Neighbour neighbour_at(const SweepArguments *a, Place place, int dx, int dy)
{
    Grid grid = a->problem.grid;
    ptrdiff_t here = grid_at(grid, place.x, place.y);
    ptrdiff_t there = grid_near(grid, place.x + dx, place.y + dy);
    vint other = load_int(a->problem.reference + there);
    vint inside = in_grid(grid, place.x + dx, place.y + dy) & is_unmasked(other);
    bool fresh = place.continues && dx == 0 && dy == -place.direction;
    Plane plane = plane_from(fresh ? &a->to : &a->from, there, dx, dy);
    vfloat distance = colour_distance(other, load_int(a->problem.reference + here));
    Neighbour neighbour = {plane_choose(inside, plane, plane_load(&a->from, here)),
                           where(inside, bell(distance, a->problem.model.energy.sigma_neighbour))};
    return neighbour;
}

/* A survey leaves each source's cost in the place of its prior, which the pixel has used up. */
KERNEL void record_cost(const Problem *problem, int source, ptrdiff_t at, const Verdict *verdict)
{
    vfloat error = minimum(verdict->sighting.error, splat(problem->model.energy.max_error));
    vfloat cost = verdict->match.cost + problem->model.views.cost_of_error * error;
    store_share(problem->prior + grid_layer(problem->grid, source) + at, 0.5F * cost);
}

/* Scores the pixel's own plane. */
KERNEL Evidence measure(const SweepArguments *a, Pixel *pixel, Place place, Plane plane, int side)
{
    const Problem *problem = &a->problem;
    bool survey = a->step.action == STEP_SURVEY;
    Evidence evidence = {splat(0), splat(0), splat(0), splat(0), splat(0), splat(0)};
    pixel->present_sum = splat(0);
    for (int s = 0; s < problem->source_count; s++) {
        vint lanes = survey ? pixel->active : pixel->active & (pixel->weights[s] > 0.0F);
        pixel->present[s] = splat(0);
        if (!survey && !any(lanes))
            continue;
        const Source *source = &problem->sources[s];
        foresee_source(problem, source, warp_of(source, pixel->x, pixel->y, plane), place.direction,
                       side / 2 * a->step.spacing);
        Verdict verdict = judge(problem, source, pixel, plane, side, lanes, true);
        pixel->present[s] = pixel->weights[s] * verdict.energy;
        pixel->present_sum += pixel->present[s];
        add_match(&problem->model.newton, &evidence, &verdict.match, pixel->weights[s]);
        if (source->depth.codes)
            add_sighting(&problem->model.newton, &evidence, &verdict.sighting, pixel->weights[s]);
        if (survey)
            record_cost(problem, s, grid_at(problem->grid, place.x, place.y), &verdict);
    }
    return evidence;
}

KERNEL void update_pixel(const SweepArguments *a, Place place, Pixel *pixel, int side)
{
    const Problem *problem = &a->problem;
    ptrdiff_t at = grid_at(problem->grid, place.x, place.y);
    vuint random = random_state(a->seed, place.x, place.y);
    Plane own = plane_load(&a->from, at);
    own.disparity = clamp(own.disparity, problem->floor, problem->ceiling);
    weigh_views(problem, at, a->step.views, &random, pixel->weights);
    Evidence evidence = measure(a, pixel, place, own, side);
    Estimate best = {own, pixel->present_sum + roughness(&problem->model.energy, pixel, own),
                     firmness_load(&a->from, at)};
    best = newton_step(&problem->model.newton, &evidence, best);
    for (int tries = a->step.tries; tries; tries &= tries - 1) {
        int hypothesis = tries & -tries;
        Plane plane = propose(a, pixel, place, hypothesis, best.plane, evidence.dissent, &random);
        vint lanes = pixel->active & worth_trying(problem, hypothesis, plane, &best);
        if (!any(lanes))
            continue;
        vfloat energy = plane_energy(problem, pixel, plane, side, lanes, best.energy);
        lanes &= energy < best.energy;
        best.plane = plane_choose(lanes, plane, best.plane);
        best.energy = choose(lanes, energy, best.energy);
    }
    vint jumped = absolute(best.plane.disparity - own.disparity) > 1.0F;
    best.firmness *= choose(jumped, splat(FIRMNESS_AFTER_JUMP), splat(1));
    plane_store(&a->to, at, best.plane, where(pixel->active, best.firmness));
}

KERNEL void skip_pixel(const SweepArguments *a, ptrdiff_t at)
{
    plane_store(&a->to, at, plane_load(&a->from, at), splat(0));
    for (int s = 0; a->step.action == STEP_SURVEY && s < a->problem.source_count; s++)
        store_share(a->problem.prior + grid_layer(a->problem.grid, s) + at, splat(1));
}

/* `row` counts the steps of the sweep, from where its first segment would begin. */
KERNEL void sweep(const SweepArguments *a, int x, int row, int side, WindowArrays arrays)
{
    const Problem *problem = &a->problem;
    int step = row - a->shift;
    if (step < 0)
        return;
    int direction = a->step.direction == UP || a->step.direction == LEFT ? -1 : 1;
    Place place = {x, direction > 0 ? step : problem->grid.height - 1 - step, direction,
                   step > 0 && row % a->segment > 0};
    ptrdiff_t at = grid_at(problem->grid, x, place.y);
    vfloat weights[KERNEL_SOURCES], present[KERNEL_SOURCES];
    Pixel pixel;
    pixel.active =
        in_grid(problem->grid, x, place.y) & is_unmasked(load_int(problem->reference + at));
    if (!any(pixel.active)) {
        skip_pixel(a, at);
        return;
    }
    foresee_row(a, x, place.y, direction, side / 2 * a->step.spacing);
    pixel.x = to_float(x + lane_index());
    pixel.y = splat((float)place.y);
    pixel.weights = weights;
    pixel.present = present;
    pixel.window = window_of(problem, x, place.y, side, a->step.spacing, arrays);
    UNROLL
    for (int i = 0; i < NEIGHBOURS; i++)
        pixel.neighbours[i] =
            neighbour_at(a, place, i < 2 ? 2 * i - 1 : 0, i < 2 ? 0 : (2 * i - 5) * direction);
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
