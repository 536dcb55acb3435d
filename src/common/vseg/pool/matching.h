/* Where each atom of a frame is seen in another image: the dense flow, made sharp at the edges. */
#pragma once

#include "base/isa.h"
#include "vseg/flow/flow.h"
#include "vseg/graph/sparse.h"
#include "vseg/pool/dominant.h"

enum { PROBE_PIXELS = 16 };
/* One pixel counts as at most this many grey levels wrong. */
#define MISMATCH_LIMIT 25.0F

/* Some pixels that stand for an atom. */
typedef struct {
    float x[PROBE_PIXELS], y[PROBE_PIXELS];
    int32_t rgbx[PROBE_PIXELS];
} Probe;

typedef struct {
    const Atoms *atoms;
    Probe *probes;
    Sparse likeness; /* between neighbours: shared border times likeness of colour */
} Matcher;

typedef struct {
    Shift dominant, residual; /* the atom's shift is their sum */
    float mismatch;           /* in grey levels */
    float trust;
} AtomMatch;

/* The atoms have their shapes and colours. */
Matcher matcher_new(const Atoms *atoms, const Raster *rgbx);
void matcher_free(Matcher *matcher);
AtomMatch *match_atoms(const Matcher *matcher, const Flow *flow, const Raster *other_rgbx);

typedef struct {
    /* The mean difference of colour, in grey levels. */
    float (*mismatch)(const Probe *probe, const Raster *rgbx, Shift shift);
} ProbeKernels;

ISA_DECLARE(ProbeKernels, probe_kernels);
