/* The second-order regressor from a clip's features to its weights. */
#pragma once

#include "vseg/ensemble/weights.h"
#include "vseg/learn/features.h"

enum { MAX_PARAMETERS = MAX_MEMBERS + CUE_COUNT + 1, COMPONENTS = 5, TERMS = COMPONENTS + 1 };

/* The logarithms of the alphas, of the betas, and of the threshold's odds, scaled and shifted: any
 * values give valid weights. */
typedef struct {
    double value[MAX_PARAMETERS];
} Parameters;

typedef struct {
    int members;
    double mean[FEATURES], scale[FEATURES];
    double axes[COMPONENTS][FEATURES];
    double reach; /* of the training features from their mean */
    double matrices[MAX_PARAMETERS][TERMS * TERMS];
    Parameters fixed, low, high;
} Regressor;

static inline int parameter_count(int members)
{
    return members + CUE_COUNT + 1;
}

Weights weights_from(const Parameters *parameters, int members);

/* One that gives the fixed parameters to every clip, with its axes laid along these features. */
Regressor regressor_new(int members, Parameters fixed, const double *const *features, int count);
/* The importances add up to the number of independent clips. */
void regressor_fit(Regressor *regressor, const double *const *features, const Parameters *targets,
                   const double *importances, int count);
Parameters regressor_predict(const Regressor *regressor, const double features[FEATURES]);
