/* What a stretch of video is like, whatever its length. */
#pragma once

#include "vseg/volume.h"

/* For each cue: a histogram, then the mean, median, variance and entropy. */
enum { FEATURE_BINS = 8, CUE_FEATURES = FEATURE_BINS + 4, FEATURES = CUE_COUNT * CUE_FEATURES };

void features_of(const Volume *volume, double features[FEATURES]);
