/* The search for one example's latent weights: a step of the EM loop. */
#pragma once

#include "base/random.h"
#include "vseg/learn/proxy.h"

typedef enum { SEARCH_PROXY, SEARCH_SAMPLES } SearchMethod;
extern const char *const search_names[];

/* Which parameters may differ from those of the start. The threshold goes with the alphas. */
typedef enum { ADAPT_BOTH, ADAPT_ALPHA, ADAPT_BETA } Adapt;
extern const char *const adapt_names[];

typedef struct {
    int metric; /* a Metric */
    int method; /* a SearchMethod */
    int adapt;  /* an Adapt */
} SearchRules;

/* An example, and all the true scores that have been sampled for it. */
typedef struct {
    const Example *example;
    Sample *samples;
    int count;
} Search;

/* Samples true scores around the start, and gives better parameters. */
Parameters search_improve(Search *search, const SearchRules *rules, Parameters start, double spread,
                          Random random);

/* Parameters drawn around a centre. The draws come in opposite pairs: give each of a pair the same
 * random numbers, and opposite spreads. */
Parameters parameters_near(Parameters centre, int members, Adapt adapt, double spread,
                           Random random);
