/* The two steps that improve a flow at one level of the pyramid. */
#pragma once

#include "base/isa.h"
#include "vseg/flow/flow.h"

typedef struct {
    /* Patches stand `stride` pixels apart. */
    void (*search)(const Plane *from, const Plane *to, int stride, Flow *flow);
} PatchKernels;

typedef struct {
    void (*refine)(const Plane *from, const Plane *to, int rounds, Flow *flow);
} VariationalKernels;

ISA_DECLARE(PatchKernels, patch_kernels);
ISA_DECLARE(VariationalKernels, variational_kernels);
