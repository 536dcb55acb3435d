/* The differentiable stand-in for an example's score. */
#pragma once

#include "vseg/ensemble/spectrum.h"
#include "vseg/learn/examples.h"
#include "vseg/learn/regressor.h"

/* chi = [parameters, NCut, Trace_R] */
enum { SPECTRAL_TERMS = 2, MAX_CHI = MAX_PARAMETERS + SPECTRAL_TERMS };

/* NCut of the true regions and Trace_R, with their gradients by the parameters. */
typedef struct {
    double value[SPECTRAL_TERMS];
    Parameters gradient[SPECTRAL_TERMS];
} SpectralTerms;

/* The links and the spectrum are those of the example's graph under these weights. */
SpectralTerms spectral_terms(const Example *example, const Weights *weights, const Link *links,
                             const Spectrum *spectrum);

/* A true score. */
typedef struct {
    Parameters parameters;
    double spectral[SPECTRAL_TERMS];
    double score;
} Sample;

typedef struct {
    int parameters;
    double centre[MAX_CHI], scale[MAX_CHI];
    double matrix[MAX_CHI + 1][MAX_CHI + 1]; /* Y; its last row and column are for a constant */
} Proxy;

/* Each sample counts as much as its closeness to the current estimate. */
Proxy proxy_fit(int parameters, const Sample *samples, const double *closeness, int count);
double proxy_value(const Proxy *proxy, const Parameters *at, const SpectralTerms *terms,
                   Parameters *gradient);
