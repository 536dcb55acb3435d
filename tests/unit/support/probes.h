/* Lets a test see the values within a sweep, for each instruction set. */
#pragma once

#include "base/isa.h"
#include "mvs/engine/arguments.h"

/* Layers on the problem's grid. */
typedef struct {
    float *cost, *error, *weights; /* the weights have a layer for each source */
} Readings;

typedef struct {
    void (*read)(const Problem *problem, const Surface *surface, int source, Step step,
                 Readings readings);
} Probes;

ISA_DECLARE(Probes, probes);
