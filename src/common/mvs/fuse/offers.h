/* Which pixels of a neighbour agree with a seed of another view. */
#pragma once

#include "base/isa.h"
#include "mvs/engine/settings.h"
#include "mvs/fuse/sheet.h"

enum { RANK_SUPERSEDES = 255, NORMAL_LENGTH = 126 };

/* As a number, it is greatest for the candidate that is to join. */
typedef union {
    uint64_t number;
    struct {
        uint8_t colour[3];
        int8_t normal[3]; /* in the seeds' frame */
        int8_t offset;    /* 127 sqrt(r / tolerance), with the sign of r */
        uint8_t rank;
    };
} Candidate;

typedef struct {
    int column, seed;
    Candidate candidate;
} Offer;

typedef struct {
    const Sheet *seeds, *neighbour;
    const float *seed_depths; /* 0 where an earlier point has the pixel */
    Pose pose;                /* from the neighbour's frame to the seeds' */
    FusionRules rules;
} Meeting;

typedef struct {
    /* Of one row of the neighbour, from a column on and for at most OFFER_SPAN. Gives their number.
     */
    int (*find)(const Meeting *meeting, int left, int y, Offer *offers);
} OfferKernels;

enum { OFFER_SPAN = 256 };

ISA_DECLARE(OfferKernels, offer_kernels);
