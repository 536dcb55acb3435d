/* What a plane costs at a pixel:
 *
 *   E = sum over sources of W_m (min(1 - rho_m, c_max) + eta min(psi_m, psi_max))
 *     + mu * sum over the four neighbours of w_n min(gap_n / gap_max, 1),
 *
 * where w_n falls with the distance in colour. A source whose own depth lies in front of the point
 * cannot refute it, so lower limits hold there. */
#pragma once

#include "mvs/engine/kernels/window.h"

enum { NEIGHBOURS = 4, NEIGHBOUR_BEFORE = 2 };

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

KERNEL vfloat roughness(const EnergyModel *model, const Pixel *pixel, Plane plane)
{
    vfloat sum = splat(0);
    UNROLL
    for (int i = 0; i < NEIGHBOURS; i++) {
        const Neighbour *other = &pixel->neighbours[i];
        sum += other->weight * minimum(plane_gap(plane, other->plane), splat(model->max_roughness));
    }
    return sum * (model->roughness_weight / model->max_roughness);
}

/* What one source says of a plane. The sighting is empty if the source has no depth map. */
typedef struct {
    Match match;
    Sighting sighting;
    vfloat energy;
} Verdict;

KERNEL Verdict judge(const Problem *problem, const Source *source, const Pixel *pixel, Plane plane,
                     int side, vint active, bool derivatives)
{
    const EnergyModel *model = &problem->model.energy;
    Warp warp = warp_of(source, pixel->x, pixel->y, plane);
    Verdict v = {match_window(&pixel->window, source, &warp, side, active, derivatives),
                 {splat_int(0), splat(0), splat(0), splat(0)},
                 splat(0)};
    v.energy = minimum(v.match.cost, splat(model->max_cost));
    if (!source->depth.codes)
        return v;
    v.sighting = sighting_of(problem, source, pixel->x, pixel->y, plane, &warp, v.match.valid);
    vint hidden = (v.sighting.error > model->max_error) & (v.sighting.offset > 0.0F);
    v.energy = choose(hidden,
                      minimum(v.energy, splat(model->hidden_cost)) +
                          model->geometric_weight * model->hidden_error,
                      v.energy + model->geometric_weight *
                                     minimum(v.sighting.error, splat(model->max_error)));
    return v;
}

/* E in the active lanes, or at least `bound` where the plane is given up as no better than that.
 * Sources that are yet to be scored are hoped to keep only a share of their present term. */
KERNEL vfloat plane_energy(const Problem *problem, const Pixel *pixel, Plane plane, int side,
                           vint active, vfloat bound)
{
    float hope = problem->model.energy.hope;
    vfloat energy = roughness(&problem->model.energy, pixel, plane) + hope * pixel->present_sum;
    for (int s = 0; s < problem->source_count; s++) {
        vint lanes = active & (energy < bound) & (pixel->weights[s] > 0.0F);
        if (!any(lanes))
            continue;
        Verdict verdict = judge(problem, &problem->sources[s], pixel, plane, side, lanes, false);
        energy += where(lanes, pixel->weights[s] * verdict.energy - hope * pixel->present[s]);
    }
    return energy;
}
