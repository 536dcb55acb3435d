/* The features are scaled and projected on their leading principal axes, and a 1 is put in front:
 * that is F. Each parameter is its fixed value plus F' B F, with a symmetric B of its own, which
 * ridge regression fits. The squared terms are held back the hardest, the constant not at all.
 *
 * A clip unlike those in training gets no wild weights. Beyond the reach of the training features,
 * the regressed part fades away, and no parameter leaves the range that training gave it. */
#include "vseg/learn/regressor.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/graph/dense.h"

#include <string.h>

enum { PRODUCTS = TERMS * (TERMS + 1) / 2 };
/* In clips' worth of evidence for no effect. */
#define LINEAR_RIDGE 1.5
#define SQUARE_RIDGE 16.0
#define LEAST_SPREAD 0.02

Weights weights_from(const Parameters *parameters, int members)
{
    Weights weights = {0};
    double total = 0;
    for (int k = 0; k < members; k++)
        total += weights.alpha[k] = exp(parameters->value[k]);
    for (int k = 0; k < members; k++)
        weights.alpha[k] /= total;
    for (Cue cue = 0; cue < CUE_COUNT; cue++)
        weights.beta[cue] = exp(parameters->value[members + cue]);
    weights.threshold = 1 / (1 + 2 * exp(-parameters->value[members + CUE_COUNT] / 2));
    return weights;
}

/* Gives the length of the result. */
static double standardise(const Regressor *regressor, const double *features, double *scaled)
{
    for (int i = 0; i < FEATURES; i++)
        scaled[i] = (features[i] - regressor->mean[i]) / regressor->scale[i];
    return sqrt(dense_dot(FEATURES, scaled, scaled));
}

static double project(const Regressor *regressor, const double *features, double terms[TERMS])
{
    double scaled[FEATURES], length = standardise(regressor, features, scaled);
    terms[0] = 1;
    for (int i = 0; i < COMPONENTS; i++)
        terms[i + 1] = dense_dot(FEATURES, regressor->axes[i], scaled);
    return length;
}

static void measure_spread(Regressor *regressor, const double *const *features, int count)
{
    for (int i = 0; i < FEATURES; i++) {
        double sum = 0, squares = 0;
        for (int n = 0; n < count; n++) {
            sum += features[n][i] / count;
            squares += features[n][i] * features[n][i] / count;
        }
        regressor->mean[i] = sum;
        regressor->scale[i] = sqrt(MAX(squares - sum * sum, 0)) + LEAST_SPREAD;
    }
}

Regressor regressor_new(int members, Parameters fixed, const double *const *features, int count)
{
    Regressor regressor = {members, .fixed = fixed, .low = fixed, .high = fixed};
    double covariance[FEATURES * FEATURES] = {0}, vectors[FEATURES * FEATURES];
    double scaled[FEATURES], variances[FEATURES] = {0};
    measure_spread(&regressor, features, count);
    for (int n = 0; n < count; n++) {
        double length = standardise(&regressor, features[n], scaled);
        regressor.reach = MAX(regressor.reach, length);
        dense_add_equation(FEATURES, scaled, 0, 1.0 / count, covariance, variances);
    }
    dense_eigen(FEATURES, covariance, variances, vectors);
    for (int axis = 0; axis < COMPONENTS; axis++) /* a minor axis stays small, so it is held back */
        for (int i = 0; i < FEATURES; i++)
            regressor.axes[axis][i] = vectors[i * FEATURES + axis] / sqrt(MAX(variances[0], 1));
    return regressor;
}

static void fit_parameter(Regressor *regressor, int p, const double *const *features,
                          const Parameters *targets, const double *importances, int count)
{
    double matrix[PRODUCTS * PRODUCTS] = {0}, solution[PRODUCTS] = {0}, products[PRODUCTS];
    for (int i = 0; i < PRODUCTS; i++)
        matrix[i * PRODUCTS + i] = i == 0 ? 1e-6 : i < TERMS ? LINEAR_RIDGE : SQUARE_RIDGE;
    regressor->low.value[p] = regressor->high.value[p] = regressor->fixed.value[p];
    for (int n = 0; n < count; n++) {
        double target = targets[n].value[p], terms[TERMS];
        project(regressor, features[n], terms);
        dense_products(TERMS, terms, products);
        dense_add_equation(PRODUCTS, products, target - regressor->fixed.value[p], importances[n],
                           matrix, solution);
        regressor->low.value[p] = MIN(regressor->low.value[p], target);
        regressor->high.value[p] = MAX(regressor->high.value[p], target);
    }
    dense_solve(PRODUCTS, matrix, solution);
    for (int i = 0, k = 0; i < TERMS; i++)
        for (int j = i; j < TERMS; j++, k++)
            regressor->matrices[p][i * TERMS + j] = regressor->matrices[p][j * TERMS + i] =
                i == j ? solution[k] : solution[k] / 2;
}

void regressor_fit(Regressor *regressor, const double *const *features, const Parameters *targets,
                   const double *importances, int count)
{
    for (int p = 0; p < parameter_count(regressor->members); p++)
        fit_parameter(regressor, p, features, targets, importances, count);
}

Parameters regressor_predict(const Regressor *regressor, const double features[FEATURES])
{
    double terms[TERMS], length = project(regressor, features, terms);
    double familiarity = CLAMP(2 - length / (regressor->reach + 1e-9), 0, 1);
    Parameters result = regressor->fixed;
    for (int p = 0; p < parameter_count(regressor->members); p++) {
        for (ptrdiff_t i = 0; i < TERMS; i++)
            result.value[p] += familiarity * terms[i] *
                               dense_dot(TERMS, regressor->matrices[p] + i * TERMS, terms);
        result.value[p] = CLAMP(result.value[p], regressor->low.value[p], regressor->high.value[p]);
    }
    return result;
}
