/* A model of learned weights. Whatever is accepted must give valid weights. */
#include "fuzz.h"
#include "vseg/learn/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Model model;
    if (!weights_model_parse((const char *)bytes, size, &model))
        return 0;
    double features[FEATURES];
    for (int i = 0; i < FEATURES; i++)
        features[i] = bytes[size - 1 - i] / 255.0;
    Parameters parameters = regressor_predict(&model.regressor, features);
    Weights weights = weights_from(&parameters, model.regressor.members);
    for (int k = 0; k < model.regressor.members; k++)
        if (!(weights.alpha[k] > 0 && weights.alpha[k] <= 1 &&
              isfinite(weights.beta[k % CUE_COUNT])))
            abort();
    weights_model_free(&model);
    return 0;
}
