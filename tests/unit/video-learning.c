/* The proxy and its gradients, the regressor, and the model's file. */
#include "support/test.h"

#include "support/voxels.h"
#include "vseg/learn/model.h"
#include "vseg/learn/search.h"

enum { COUNT = VOXEL_MEMBERS + CUE_COUNT + 1, SAMPLES = 60, CLIPS = 300 };

static Example example_new(const Voxels *voxels)
{
    Example example = {.graph = graph_new(&voxels->volume, voxels->frames, VOXEL_MEMBERS),
                       .region_count = 3};
    example.regions = allocate(example.graph.nodes, sizeof *example.regions);
    for (int node = 0; node < example.graph.nodes; node++)
        example.regions[node] = node % 7 ? node / 2 % 3 : -1;
    return example;
}

static SpectralTerms terms_at(const Example *example, const Parameters *at)
{
    Weights weights = weights_from(at, VOXEL_MEMBERS);
    Link *links = graph_weigh(&example->graph, &weights);
    Spectrum spectrum =
        spectrum_new(example->graph.nodes, links, example->graph.edge_count, 6, 1e-6);
    SpectralTerms terms = spectral_terms(example, &weights, links, &spectrum);
    spectrum_free(&spectrum);
    free(links);
    return terms;
}

static double made_up_score(const Parameters *at, const double *spectral)
{
    return 0.2 * at->value[0] - 0.3 * at->value[1] * at->value[4] + spectral[0] - 2 * spectral[1];
}

static Proxy proxy_around(const Example *example, Parameters centre)
{
    Sample samples[SAMPLES];
    double closeness[SAMPLES];
    for (int s = 0; s < SAMPLES; s++) {
        Parameters at = parameters_near(centre, VOXEL_MEMBERS, ADAPT_BOTH, 0.3, random_keyed(1, s));
        SpectralTerms terms = terms_at(example, &at);
        samples[s] =
            (Sample){at, {terms.value[0], terms.value[1]}, made_up_score(&at, terms.value)};
        closeness[s] = 100;
    }
    return proxy_fit(COUNT, samples, closeness, SAMPLES);
}

static void check_gradients(const Example *example, const Proxy *proxy, Parameters at)
{
    const double step = 0.02;
    SpectralTerms terms = terms_at(example, &at);
    Parameters gradient, unused;
    assert_near(proxy_value(proxy, &at, &terms, &gradient), made_up_score(&at, terms.value), 0.01);
    for (int p = 0; p < COUNT; p++) {
        Parameters up = at, down = at;
        up.value[p] += step;
        down.value[p] -= step;
        SpectralTerms above = terms_at(example, &up), below = terms_at(example, &down);
        for (int t = 0; t < SPECTRAL_TERMS; t++) {
            double slope = (above.value[t] - below.value[t]) / (2 * step);
            assert_near(terms.gradient[t].value[p], slope, 1e-4 + 0.002 * fabs(slope));
        }
        double rise =
            proxy_value(proxy, &up, &above, &unused) - proxy_value(proxy, &down, &below, &unused);
        assert_near(gradient.value[p], rise / (2 * step), 1e-3);
    }
    assert_true(fabs(terms.gradient[1].value[0]) + fabs(terms.gradient[1].value[1]) > 0.01);
}

TEST(the_closed_form_gradients_match_finite_differences)
{
    for (int seed = 0; seed < 3; seed++) {
        Voxels voxels = voxels_new(seed);
        Example example = example_new(&voxels);
        Proxy proxy = proxy_around(&example, voxels.parameters);
        check_gradients(&example, &proxy, voxels.parameters);
        graph_free(&example.graph);
        free(example.regions);
        voxels_free(&voxels);
    }
}

/* Features with two hidden causes. */
static void features_at(double u, double v, double features[FEATURES])
{
    for (int i = 0; i < FEATURES; i++)
        features[i] = 0.5 + 0.2 * (u * cos(i) + v * sin(i));
}

static Parameters targets_at(double u, double v)
{
    return (Parameters){{u, u * v, 0.5 - v * v, 1, u - v, 0}};
}

static Regressor trained_regressor(void)
{
    static double features[CLIPS][FEATURES];
    const double *rows[CLIPS];
    Parameters targets[CLIPS];
    double importances[CLIPS];
    Random random = {0};
    for (int n = 0; n < CLIPS; n++) {
        double u = random_between(&random, -1, 1), v = random_between(&random, -1, 1);
        features_at(u, v, features[n]);
        rows[n] = features[n];
        targets[n] = targets_at(u, v);
        importances[n] = 10;
    }
    Regressor regressor = regressor_new(VOXEL_MEMBERS, (Parameters){{0.1, 0.2}}, rows, CLIPS);
    regressor_fit(&regressor, rows, targets, importances, CLIPS);
    return regressor;
}

TEST(the_regressor_learns_a_quadratic)
{
    Regressor regressor = trained_regressor();
    for (int i = 0; i < 20; i++) {
        double features[FEATURES], u = 0.7 * cos(i), v = 0.7 * sin(3 * i);
        features_at(u, v, features);
        Parameters predicted = regressor_predict(&regressor, features);
        for (int p = 0; p < COUNT; p++)
            assert_near(predicted.value[p], targets_at(u, v).value[p], 0.03);
    }
}

TEST(an_unfamiliar_clip_gets_no_wild_weights)
{
    Regressor regressor = trained_regressor();
    for (int i = 1; i < 400; i++) {
        double features[FEATURES], distance = 0.05 * i;
        features_at(distance * cos(i), distance * sin(i), features);
        Parameters predicted = regressor_predict(&regressor, features);
        for (int p = 0; p < COUNT; p++)
            assert_near(predicted.value[p], 0, 2);
        if (distance > 4)
            assert_memory_equal(&predicted, &regressor.fixed, sizeof predicted);
    }
}

static char *model_text(const Model *model, const char *note, size_t *size)
{
    char *text;
    FILE *file = allocated(open_memstream(&text, size));
    assert_ok(weights_model_write(model, note, file));
    fclose(file);
    return text;
}

TEST(a_model_survives_its_file_but_no_cut)
{
    Model model = {{(char *[]){"a", "b\"", "c"}, VOXEL_MEMBERS}, trained_regressor()}, copy;
    size_t size;
    char *text = model_text(&model, "\"quoted\", \\ and\na new line", &size);
    assert_ok(weights_model_parse(text, size, &copy));
    assert_string_equal(copy.members.items[1], "b\"");
    double features[FEATURES];
    features_at(0.4, -0.6, features);
    for (int p = 0; p < COUNT; p++)
        assert_near(regressor_predict(&copy.regressor, features).value[p],
                    regressor_predict(&model.regressor, features).value[p], 1e-4);
    weights_model_free(&copy);
    for (size_t cut = 0; cut < size - 1; cut += 97)
        assert_fails(weights_model_parse(text, cut, &copy), "not a model");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_closed_form_gradients_match_finite_differences),
        cmocka_unit_test(the_regressor_learns_a_quadratic),
        cmocka_unit_test(an_unfamiliar_clip_gets_no_wild_weights),
        cmocka_unit_test(a_model_survives_its_file_but_no_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
