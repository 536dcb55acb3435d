/* The E-step: which sources see each pixel.
 *
 * Along a column, a source's visibility Z is a Markov chain that keeps its state with probability
 * gamma. A cost c has the density A exp(-c^2 / 2 sigma^2) where the pixel is visible, with A such
 * that this integrates to 1 over [0, 2], and the constant density U where it is not. With the
 * forward and backward messages and the likelihood all taken as odds,
 *
 *   odds(Z) = forward * likelihood * backward * temporal,
 *   temporal = (lambda q + (1 - lambda) (1 - q)) / (lambda (1 - q) + (1 - lambda) q),
 *
 * where q is the last inference's probability and lambda the persistence. A message forgets within
 * a few pixels, so a column is cut into stretches, each with a run-in at both ends. */
#pragma once

#include "mvs/engine/kernels/grid.h"

enum { CHAIN_RUN_IN = 12 };

/* A / U */
KERNEL float peak_likelihood(const ViewModel *model)
{
    float area = 1.253314F * model->sigma_cost * erff(1.414214F / model->sigma_cost);
    return 1 / (area * model->occluded_density);
}

KERNEL vfloat cost_bell(const InferArguments *a, ptrdiff_t at)
{
    float sigma = a->model.sigma_cost;
    return exp_minus(square(2.0F * load_share(a->costs + at)) * (0.5F / (sigma * sigma)));
}

KERNEL vfloat pass_message(vfloat odds, float stay)
{
    return (stay * odds + (1 - stay)) / ((1 - stay) * odds + stay);
}

KERNEL void update_visibility(uint8_t *visibility, vfloat odds, float persistence)
{
    vfloat before = clamp(load_share(visibility), 0.002F, 0.998F);
    vfloat kept = persistence * before + (1 - persistence) * (1.0F - before);
    store_share(visibility, odds * kept / (odds * kept + (1.0F - kept)));
}

/* The row counts stretches, through one source after another. */
KERNEL void infer_visibility(const InferArguments *a, int x, int row)
{
    int stretches = (a->grid.height + CHAIN_ROWS - 1) / CHAIN_ROWS,
        top = row % stretches * CHAIN_ROWS;
    int bottom = clamp_index(top + CHAIN_ROWS - 1, a->grid.height);
    ptrdiff_t column = grid_layer(a->grid, row / stretches) + x;
    float peak = peak_likelihood(&a->model), stay = 1 - a->model.change;
    vfloat below[CHAIN_ROWS], message = splat(1);
    for (int y = clamp_index(bottom + CHAIN_RUN_IN, a->grid.height); y >= top; y--) {
        if (y <= bottom)
            below[y - top] = message;
        message =
            pass_message(message * peak * cost_bell(a, column + grid_at(a->grid, 0, y)), stay);
    }
    message = splat(1);
    for (int y = clamp_index(top - CHAIN_RUN_IN, a->grid.height); y <= bottom; y++) {
        ptrdiff_t at = column + grid_at(a->grid, 0, y);
        vfloat odds = message * peak * cost_bell(a, at);
        if (y >= top)
            update_visibility(a->visibility + at, odds * below[y - top], a->persistence);
        message = pass_message(odds, stay);
    }
}
