/* Each cue gives an atom a distance: from the mean colour, the dominant surface or the dominant
 * motion. The features describe the distribution over the voxels of
 *
 *     log(1 + distance / least) / log(1 + most / least),    which lies from 0 to 1. */
#include "vseg/learn/features.h"

#include "base/linear.h"

#include <string.h>

enum { FINE_BINS = 16 * FEATURE_BINS };

static const struct {
    float least, most;
} ranges[CUE_COUNT] = {{4, 80}, {0.1F, 30}, {0.05F, 15}};

static void describe(const double shares[FINE_BINS], double *features)
{
    double below = 0, mean = 0, median = 0, squares = 0, entropy = 0;
    memset(features, 0, FEATURE_BINS * sizeof *features);
    for (int bin = 0; bin < FINE_BINS; bin++) {
        double value = (double)bin / FINE_BINS;
        features[bin * FEATURE_BINS / FINE_BINS] += shares[bin];
        median = below < 0.5 ? value : median;
        below += shares[bin];
        mean += shares[bin] * value;
        squares += shares[bin] * value * value;
        entropy -= shares[bin] > 0 ? shares[bin] * log(shares[bin]) / log(FINE_BINS) : 0;
    }
    memcpy(features + FEATURE_BINS, (double[]){mean, median, squares - mean * mean, entropy},
           sizeof(double[CUE_FEATURES - FEATURE_BINS]));
}

void features_of(const Volume *volume, double features[FEATURES])
{
    double voxels = volume_voxels(volume);
    Cues usual = {0};
    for (int i = 0; i < volume->count; i++)
        for (int c = 0; c < 3; c++)
            usual.colour[c] += (float)(volume->cues[i].colour[c] * volume->shapes[i].area / voxels);
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        double shares[FINE_BINS] = {0};
        float scale = FINE_BINS / logf(1 + ranges[cue].most / ranges[cue].least);
        for (int i = 0; i < volume->count; i++) {
            float distance = cue_distance(&volume->cues[i], &usual, cue);
            int bin = (int)(scale * logf(1 + distance / ranges[cue].least));
            shares[MIN(bin, FINE_BINS - 1)] += volume->shapes[i].area / voxels;
        }
        describe(shares, features + (size_t)cue * CUE_FEATURES);
    }
}
