/* Both searches first sample true scores in opposite pairs around the start.
 *
 * The paper's refits its proxy to all the example's samples, the nearer the more, and climbs it for
 * a few steps, no further than the samples reach.
 *
 * The simpler one takes the mean of the new samples, weighted by exp(score / TEMPERATURE). Where a
 * wide range of weights does equally well, that mean stays at the start, which suits the regressor.
 */
#include "vseg/learn/search.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/ensemble/cut.h"
#include "vseg/graph/dense.h"

enum { SAMPLES = 6, CLIMBING_STEPS = 2 };
#define TEMPERATURE 0.1
#define LARGEST_PARAMETER 5.0

const char *const search_names[] = {"proxy", "samples", NULL};
const char *const adapt_names[] = {"both", "alpha", "beta", NULL};

static bool is_free(int parameter, int members, Adapt adapt)
{
    bool is_beta = parameter >= members && parameter < members + CUE_COUNT;
    return adapt == ADAPT_BOTH || (adapt == ADAPT_BETA) == is_beta;
}

static double bounded(double parameter)
{
    return CLAMP(parameter, -LARGEST_PARAMETER, LARGEST_PARAMETER);
}

Parameters parameters_near(Parameters centre, int members, Adapt adapt, double spread,
                           Random random)
{
    for (int p = 0; p < parameter_count(members); p++) {
        double step = spread * random_between(&random, -sqrt(3), sqrt(3));
        centre.value[p] = bounded(centre.value[p] + (is_free(p, members, adapt) ? step : 0));
    }
    return centre;
}

/* Finds the score, the spectral terms or both, as they are asked for. */
static void evaluate(const Example *example, const Parameters *parameters, Score *score,
                     SpectralTerms *terms)
{
    Weights weights = weights_from(parameters, example->graph.members);
    Link *links = graph_weigh(&example->graph, &weights);
    Spectrum spectrum = cut_spectrum(&example->graph, links, (CutRule){0});
    if (terms)
        *terms = spectral_terms(example, &weights, links, &spectrum);
    if (score) {
        int *labels =
            cut_graph(&example->volume, &example->graph, &weights, &spectrum, (CutRule){0});
        *score = example_score(example, labels);
        free(labels);
    }
    spectrum_free(&spectrum);
    free(links);
}

static void add_sample(Search *search, const SearchRules *rules, Parameters parameters)
{
    SpectralTerms terms = {0};
    Score score;
    evaluate(search->example, &parameters, &score, rules->method == SEARCH_PROXY ? &terms : NULL);
    search->samples = grow(search->samples, search->count, sizeof *search->samples);
    search->samples[search->count++] =
        (Sample){parameters, {terms.value[0], terms.value[1]}, score_metric(score, rules->metric)};
}

static Parameters weighted_mean(const Sample *samples)
{
    Parameters mean = {0};
    double total = 0;
    for (int s = 0; s < SAMPLES; s++)
        total += exp(samples[s].score / TEMPERATURE);
    for (int s = 0; s < SAMPLES; s++)
        for (int p = 0; p < MAX_PARAMETERS; p++)
            mean.value[p] +=
                exp(samples[s].score / TEMPERATURE) / total * samples[s].parameters.value[p];
    return mean;
}

static Proxy fit_near(const Search *search, const Parameters *centre, double spread)
{
    int count = parameter_count(search->example->graph.members);
    double *closeness = allocate(search->count, sizeof *closeness);
    for (int s = 0; s < search->count; s++) {
        double squares = 0;
        for (int p = 0; p < count; p++)
            squares += pow(search->samples[s].parameters.value[p] - centre->value[p], 2);
        closeness[s] = exp(-squares / (2 * count * spread * spread));
    }
    Proxy proxy = proxy_fit(count, search->samples, closeness, search->count);
    free(closeness);
    return proxy;
}

static Parameters climb_proxy(const Search *search, Adapt adapt, Parameters at, double spread)
{
    int members = search->example->graph.members, count = parameter_count(members);
    Proxy proxy = fit_near(search, &at, spread);
    for (int step = 0; step < CLIMBING_STEPS; step++) {
        SpectralTerms terms;
        Parameters gradient;
        evaluate(search->example, &at, NULL, &terms);
        proxy_value(&proxy, &at, &terms, &gradient);
        for (int p = 0; p < count; p++)
            gradient.value[p] *= is_free(p, members, adapt);
        double slope = sqrt(dense_dot(count, gradient.value, gradient.value));
        double rate =
            spread * spread / (TEMPERATURE + spread * slope / sqrt(count)) / CLIMBING_STEPS;
        for (int p = 0; p < count; p++)
            at.value[p] = bounded(at.value[p] + rate * gradient.value[p]);
    }
    return at;
}

Parameters search_improve(Search *search, const SearchRules *rules, Parameters start, double spread,
                          Random random)
{
    int members = search->example->graph.members;
    for (int s = 0; s < SAMPLES; s++) {
        add_sample(search, rules,
                   parameters_near(start, members, rules->adapt, s % 2 ? spread : -spread,
                                   random_keyed(random.state, s / 2)));
    }
    return rules->method == SEARCH_PROXY ? climb_proxy(search, rules->adapt, start, spread)
                                         : weighted_mean(search->samples + search->count - SAMPLES);
}
