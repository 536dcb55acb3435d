/* Sub-pixel refinement. With each source's slope g and curvature h of the cost in disparity,
 *
 *   p_m = W_m rho^4 / (1 + mismatch - rho),     F = sum of p_m h_m + memory * F_before,
 *
 *   step = (pull F sum of a_m o_m - gain * sum of p_m g_m) / (F + pull F sum of a_m + damping).
 *
 * The firmness F is an inverse variance of the disparity. o_m is the offset to the source's own
 * depth, and a_m is W_m where the two nearly agree. */
#pragma once

#include "mvs/engine/kernels/energy.h"

/* The sums over the sources. */
typedef struct {
    vfloat slope, curvature, offset, agreement;
    vfloat dissent, dissent_weight; /* the disparity of the weightiest source that disagrees */
} Evidence;

typedef struct {
    Plane plane;
    vfloat energy, firmness;
} Estimate;

KERNEL void add_match(const NewtonModel *model, Evidence *evidence, const Match *match,
                      vfloat weight)
{
    vfloat rho = clamp(match->correlation, 0, 1);
    vfloat precision = weight * square(square(rho)) / (1.0F + model->mismatch - rho);
    evidence->slope += precision * match->slope;
    evidence->curvature += precision * match->curvature;
}

KERNEL void add_sighting(const NewtonModel *model, Evidence *evidence, const Sighting *sighting,
                         vfloat weight)
{
    vfloat agrees = weight * bell(minimum(sighting->error, splat(100)), model->sigma_agreement);
    evidence->offset += agrees * sighting->offset;
    evidence->agreement += agrees;
    vint dissents =
        sighting->known & (sighting->error > 1.0F) & (weight > evidence->dissent_weight);
    evidence->dissent = choose(dissents, sighting->disparity, evidence->dissent);
    evidence->dissent_weight = choose(dissents, weight, evidence->dissent_weight);
}

/* The step is taken on trust: the estimate keeps the energy of the plane before it. */
KERNEL Estimate newton_step(const NewtonModel *model, const Evidence *evidence, Estimate estimate)
{
    estimate.firmness = evidence->curvature + model->memory * estimate.firmness;
    vfloat pull = model->pull * estimate.firmness;
    vfloat step = (pull * evidence->offset - model->gain * evidence->slope) /
                  (estimate.firmness + pull * evidence->agreement + model->damping);
    estimate.plane.disparity +=
        maximum(clamp(step, -model->max_step, model->max_step), -0.5F * estimate.plane.disparity);
    return estimate;
}
