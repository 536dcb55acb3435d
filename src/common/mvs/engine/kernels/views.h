/* Which sources a pixel is scored in, and with what weights. Source m has the probability
 *
 *   P(m)  ~  q(Z_m = 1) * the product of its priors.
 *
 * Either views are drawn from P with replacement and weighted by their counts, or the likeliest few
 * are kept with their P. The weights add up to 1. */
#pragma once

#include "mvs/engine/kernels/grid.h"

KERNEL void normalise_weights(vfloat *weights, int count)
{
    vfloat sum = splat(1e-20F);
    for (int s = 0; s < count; s++)
        sum += weights[s];
    sum = 1.0F / sum;
    for (int s = 0; s < count; s++)
        weights[s] *= sum;
}

/* One random offset and evenly spaced draws: each view is drawn as often as with independent draws,
 * on average, with less spread. */
KERNEL void draw_views(vfloat *weights, int count, int draws, vuint *random)
{
    normalise_weights(weights, count);
    vfloat position = next_uniform(random);
    for (int s = 0; s < count; s++) {
        vfloat next = position + weights[s] * (float)draws;
        weights[s] = to_float(to_int(next) - to_int(position));
        position = next;
    }
}

KERNEL void keep_likeliest(vfloat *weights, int count, int keep)
{
    vfloat threshold = splat(INFINITY);
    for (int kept = 0; kept < keep; kept++) {
        vfloat best = splat(0);
        for (int s = 0; s < count; s++)
            best = maximum(best, where(weights[s] < threshold, weights[s]));
        threshold = best;
    }
    for (int s = 0; s < count; s++)
        weights[s] = where(weights[s] >= threshold, weights[s]);
}

KERNEL void weigh_views(const Problem *problem, ptrdiff_t at, int keep, vuint *random,
                        vfloat *weights)
{
    /* The lead of earlier sources breaks ties alike in neighbouring pixels. */
    float lead = 1;
    for (int s = 0; s < problem->source_count; s++, lead *= 0.997F) {
        ptrdiff_t in_layer = grid_layer(problem->grid, s) + at;
        weights[s] = (load_share(problem->visibility + in_layer) + 0.025F) *
                     (load_share(problem->prior + in_layer) + 0.001F) * lead;
    }
    if (problem->model.views.draws)
        draw_views(weights, problem->source_count, problem->model.views.draws, random);
    else if (keep < problem->source_count)
        keep_likeliest(weights, problem->source_count, keep);
    normalise_weights(weights, problem->source_count);
}
