/* What a plane costs at a pixel:
 *
 *   E = sum over sources of W_m (min(1 - rho_m, c_max) + eta min(psi_m, psi_max))
 *     + mu * sum over the four neighbours of w_n min(gap_n / gap_max, 1),
 *
 * where a gap is how far the pixel and the neighbour lie from each other's planes, and w_n falls
 * with their difference in grey. */
#pragma once

#include "mvs/engine/kernels/views.h"
#include "mvs/engine/kernels/window.h"

enum { NEIGHBOURS = 4 };

typedef struct {
    Plane plane; /* moved to the pixel */
    vfloat weight;
} Neighbour;

/* All that is known of a pixel while its hypotheses are tried. */
typedef struct {
    vfloat x, y;
    vint active;
    Window window;
    Neighbour neighbours[NEIGHBOURS]; /* left, right, before and after */
    vfloat *weights;                  /* W, for each source */
    vfloat *present;                  /* each source's term of E at the plane that the pixel had */
    vfloat present_sum;
} Pixel;

KERNEL vfloat roughness(const Model *model, const Pixel *pixel, Plane plane)
{
    vfloat sum = splat(0);
    UNROLL
    for (int i = 0; i < NEIGHBOURS; i++) {
        Plane other = pixel->neighbours[i].plane;
        vfloat bend =
            absolute(plane.slope_x - other.slope_x) + absolute(plane.slope_y - other.slope_y);
        vfloat gap = absolute(plane.disparity - other.disparity) + model->t[2] * bend;
        sum += pixel->neighbours[i].weight * minimum(gap, splat(model->max_roughness));
    }
    return sum * (model->roughness_weight / model->max_roughness);
}

KERNEL vfloat source_energy(const Problem *problem, const Source *source, const Pixel *pixel,
                            Plane plane, const Warp *warp, const Match *match, Sighting *sighting)
{
    const Model *model = &problem->model;
    vfloat energy = minimum(match->cost, splat(model->max_cost));
    if (!source->depth)
        return energy;
    *sighting = sighting_of(problem, source, pixel->x, pixel->y, plane, warp, match->valid);
    vint hidden = (sighting->error > model->max_error) & (sighting->offset > 0.0F);
    energy = choose(hidden, minimum(energy, splat(model->t[31])), energy);
    return energy + model->geometric_weight * minimum(sighting->error, splat(model->max_error)) *
                        choose(hidden, splat(model->t[32]), splat(1));
}

/* E in the active lanes, or at least `bound` where the plane is given up as no better than that. */
KERNEL vfloat plane_energy(const Problem *problem, const Pixel *pixel, Plane plane, int side,
                           vint active, vfloat bound)
{
    float hope = problem->model.hope;
    vfloat energy = roughness(&problem->model, pixel, plane) + hope * pixel->present_sum;
    for (int s = 0; s < problem->source_count; s++) {
        vint lanes = active & (energy < bound) & (pixel->weights[s] > 0.0F);
        if (!any(lanes))
            continue;
        const Source *source = &problem->sources[s];
        Sighting sighting;
        Warp warp = warp_of(source, pixel->x, pixel->y, plane);
        Match match = match_window(problem, &pixel->window, source, &warp, side, lanes, false);
        vfloat term = pixel->weights[s] *
                      source_energy(problem, source, pixel, plane, &warp, &match, &sighting);
        energy += where(lanes, term - hope * pixel->present[s]);
    }
    return energy;
}
