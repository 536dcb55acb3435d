/* How well a source is placed to judge a pixel's plane: the product of
 *
 *   triangulation   1 - (1 - min(alpha / alpha_full, 1))^2,  alpha between the two rays,
 *   resolution      min(beta, 1 / beta),                     beta = det J,
 *   incidence       exp(-kappa^2 / 2 sigma^2),               kappa from the normal to the source.
 */
#pragma once

#include "mvs/engine/kernels/warp.h"

typedef struct {
    vfloat sine_alpha; /* 1 from a right angle on */
    vfloat cosine_kappa;
} Angles;

KERNEL Angles angles_of(const Source *source, Vector ray, vfloat disparity, Vector normal)
{
    Vector from_point = {source->centre[0] * disparity - ray.x,
                         source->centre[1] * disparity - ray.y,
                         source->centre[2] * disparity - 1.0F};
    Vector s = unit(from_point);
    Angles angles = {
        choose(dot(s, ray) < 0.0F, root(cross_squared(s, ray) / dot(ray, ray)), splat(1)),
        dot(s, normal)};
    return angles;
}

KERNEL vfloat area_ratio(const Warp *warp)
{
    return minimum(warp->area, 1.0F / warp->area);
}

/* The product of the three priors; 0 where the source cannot see the point. */
KERNEL vfloat source_prior(const ViewModel *model, const Warp *warp, Angles angles)
{
    if (!model->priors)
        return where(warp->seen, splat(1));
    vfloat shortfall = maximum(1.0F - angles.sine_alpha * (1 / model->full_angle), splat(0));
    vfloat c = 1.0F - angles.cosine_kappa;
    vfloat kappa_squared = c * (2.0F + c * (1.0F / 3 + c * (0.0805F + c * 0.0535F)));
    vfloat incidence = exp_minus(maximum(kappa_squared, splat(0)) *
                                 (0.5F / (model->sigma_incident * model->sigma_incident)));
    return where(warp->seen, (1.0F - shortfall * shortfall) * area_ratio(warp) * incidence);
}

KERNEL void weigh_priors(const SurfaceArguments *a, int x, int y)
{
    const Problem *problem = &a->problem;
    ptrdiff_t at = grid_at(problem->grid, x, y);
    vfloat column = to_float(x + lane_index()), row = splat((float)y);
    Plane plane = plane_load(&a->surface, at);
    Vector ray = ray_through(problem, column, row), normal = plane_normal(problem, plane, ray);
    for (int s = 0; s < problem->source_count; s++) {
        Warp warp = warp_of(&problem->sources[s], column, row, plane);
        Angles angles = angles_of(&problem->sources[s], ray, plane.disparity, normal);
        store_share(problem->prior + grid_layer(problem->grid, s) + at,
                    source_prior(&problem->model.views, &warp, angles));
    }
}
