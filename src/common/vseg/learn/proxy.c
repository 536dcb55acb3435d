/* The proxy is chi' Y chi, with chi centred, scaled and ended by a 1, and Y fitted to true scores
 * by weighted ridge regression. Its gradient is (d chi)' (Y + Y') chi.
 *
 * With e_r the indicator of true region r, and (lambda_r, f_r) the leading eigenpairs,
 *
 *     NCut = sum_r (1 - e_r' W e_r / e_r' D e_r),     Trace_R = R - sum_r lambda_r,
 *
 * and d lambda = f' (dW - lambda dD) f. Both derivatives are sums over the edges. For an edge of
 * weight w, dw / d log alpha = w and dw / d log beta_c = -beta_c distance_c w. */
#include "vseg/learn/proxy.h"

#include "base/linear.h"
#include "base/memory.h"
#include "vseg/graph/dense.h"

enum { NCUT, TRACE, MOST_EIGENVALUES = 12 };
/* In samples' worth of evidence for no effect. */
#define LINEAR_RIDGE 2.0
#define SQUARE_RIDGE 40.0

typedef struct {
    double inside, volume; /* e' W e and e' D e */
} Region;

static Region *measure_regions(const Example *example, const Link *links)
{
    Region *regions = allocate(example->region_count, sizeof *regions);
    for (const Link *link = links; link < links + example->graph.edge_count; link++) {
        int ends[] = {example->regions[link->a], example->regions[link->b]};
        for (int i = 0; i < 2; i++) {
            if (ends[i] < 0)
                continue;
            regions[ends[i]].volume += link->weight;
            regions[ends[i]].inside += ends[0] == ends[1] ? link->weight : 0;
        }
    }
    return regions;
}

static double ncut_slope(const Region *regions, int own, int other)
{
    if (own < 0 || regions[own].volume <= 0)
        return 0;
    return (regions[own].inside / regions[own].volume - (own == other)) / regions[own].volume;
}

static double trace_slope(const Spectrum *spectrum, int count, const Link *link)
{
    const float *a = block_row(&spectrum->vectors, link->a);
    const float *b = block_row(&spectrum->vectors, link->b);
    double slope = 0;
    for (int r = 0; r < count; r++)
        slope +=
            spectrum->values[r] * ((double)a[r] * a[r] + (double)b[r] * b[r]) - 2.0 * a[r] * b[r];
    return slope;
}

static void add_slope(Parameters *gradient, int members, const Edge *edge, const Weights *weights,
                      double by_logarithm)
{
    gradient->value[edge->member] += by_logarithm;
    for (Cue cue = 0; cue < CUE_COUNT; cue++)
        gradient->value[members + cue] -= by_logarithm * weights->beta[cue] * edge->distance[cue];
}

SpectralTerms spectral_terms(const Example *example, const Weights *weights, const Link *links,
                             const Spectrum *spectrum)
{
    const Graph *graph = &example->graph;
    Region *regions = measure_regions(example, links);
    int eigenvalues = MIN(example->region_count, MOST_EIGENVALUES);
    SpectralTerms terms = {0};
    for (int r = 0; r < example->region_count; r++)
        terms.value[NCUT] += regions[r].volume > 0 ? 1 - regions[r].inside / regions[r].volume : 0;
    for (int r = 0; r < eigenvalues; r++)
        terms.value[TRACE] += 1 - spectrum->values[r];
    for (int i = 0; i < graph->edge_count; i++) {
        int a = example->regions[links[i].a], b = example->regions[links[i].b];
        const double slopes[] = {ncut_slope(regions, a, b) + ncut_slope(regions, b, a),
                                 trace_slope(spectrum, eigenvalues, &links[i])};
        for (int t = 0; t < SPECTRAL_TERMS; t++)
            add_slope(&terms.gradient[t], graph->members, &graph->edges[i], weights,
                      slopes[t] * links[i].weight);
    }
    free(regions);
    return terms;
}

/* Gives its length, with the final 1. */
static int chi_of(const Proxy *proxy, const Parameters *at, const double *spectral, double *chi)
{
    int count = proxy->parameters + SPECTRAL_TERMS;
    for (int i = 0; i < count; i++) {
        double value = i < proxy->parameters ? at->value[i] : spectral[i - proxy->parameters];
        chi[i] = (value - proxy->centre[i]) / proxy->scale[i];
    }
    chi[count] = 1;
    return count + 1;
}

static Proxy centred_proxy(int parameters, const Sample *samples, const double *closeness,
                           int count)
{
    Proxy proxy = {.parameters = parameters};
    double total = 0, sums[MAX_CHI] = {0}, squares[MAX_CHI] = {0}, chi[MAX_CHI + 1];
    for (int i = 0; i < MAX_CHI; i++)
        proxy.scale[i] = 1;
    for (int s = 0; s < count; s++) {
        chi_of(&proxy, &samples[s].parameters, samples[s].spectral, chi);
        total += closeness[s];
        for (int i = 0; i < parameters + SPECTRAL_TERMS; i++) {
            sums[i] += closeness[s] * chi[i];
            squares[i] += closeness[s] * chi[i] * chi[i];
        }
    }
    for (int i = 0; i < parameters + SPECTRAL_TERMS; i++) {
        proxy.centre[i] = sums[i] / total;
        proxy.scale[i] = sqrt(MAX(squares[i] / total - pow(proxy.centre[i], 2), 0)) + 1e-4;
    }
    return proxy;
}

Proxy proxy_fit(int parameters, const Sample *samples, const double *closeness, int count)
{
    Proxy proxy = centred_proxy(parameters, samples, closeness, count);
    int length = parameters + SPECTRAL_TERMS + 1, n = length * (length + 1) / 2;
    double *matrix = allocate((size_t)n * (n + 2), sizeof *matrix);
    double *solution = matrix + (size_t)n * n, *products = solution + n, chi[MAX_CHI + 1];
    for (int i = 0, k = 0; i < length; i++)
        for (int j = i; j < length; j++, k++)
            matrix[k * n + k] = j < length - 1 ? SQUARE_RIDGE : i < j ? LINEAR_RIDGE : 1e-9;
    for (int s = 0; s < count; s++) {
        chi_of(&proxy, &samples[s].parameters, samples[s].spectral, chi);
        dense_products(length, chi, products);
        dense_add_equation(n, products, samples[s].score, closeness[s], matrix, solution);
    }
    dense_solve(n, matrix, solution);
    for (int i = 0, k = 0; i < length; i++)
        for (int j = i; j < length; j++)
            proxy.matrix[i][j] = solution[k++];
    free(matrix);
    return proxy;
}

double proxy_value(const Proxy *proxy, const Parameters *at, const SpectralTerms *terms,
                   Parameters *gradient)
{
    double chi[MAX_CHI + 1], slopes[MAX_CHI + 1] = {0}, value = 0;
    int length = chi_of(proxy, at, terms->value, chi), count = proxy->parameters;
    for (int i = 0; i < length; i++) {
        value += chi[i] * dense_dot(length, proxy->matrix[i], chi);
        for (int j = 0; j < length; j++)
            slopes[i] += (proxy->matrix[i][j] + proxy->matrix[j][i]) * chi[j];
    }
    for (int p = 0; p < count; p++) {
        gradient->value[p] = slopes[p] / proxy->scale[p];
        for (int t = 0; t < SPECTRAL_TERMS; t++)
            gradient->value[p] +=
                slopes[count + t] / proxy->scale[count + t] * terms->gradient[t].value[p];
    }
    return value;
}
