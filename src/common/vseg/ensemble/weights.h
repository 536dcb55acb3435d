/* The ensemble's weights. */
#pragma once

#include "vseg/clip.h"

typedef struct {
    double alpha[MAX_MEMBERS]; /* the trust in each member; only their ratios matter */
    double beta[CUE_COUNT];    /* how sharply a difference in each cue parts two segments */
    double threshold;          /* the share of the members' vote that keeps a boundary */
    bool sure[MAX_MEMBERS];    /* its boundaries get its whole vote, whatever the cues show */
} Weights;
