/* The ensemble's graph: its reduction is exact, and its spectrum is right. */
#include "base/quantile.h"
#include "support/test.h"

#include "base/linear.h"
#include "support/voxels.h"
#include "vseg/ensemble/cut.h"
#include "vseg/graph/dense.h"
#include "vseg/graph/merge.h"

enum { SEEDS = 6, PAIRS = 4 };

typedef struct {
    Graph graph;
    Link *links;
    Spectrum spectrum;
} Solved;

static Solved solve(Graph graph, const Weights *weights)
{
    Link *links = graph_weigh(&graph, weights);
    return (Solved){graph, links, spectrum_new(graph.nodes, links, graph.edge_count, 9, 1e-5)};
}

static void solved_free(Solved *solved)
{
    spectrum_free(&solved->spectrum);
    graph_free(&solved->graph);
    free(solved->links);
}

/* A node for each voxel. They are numbered group by group, so that k-means draws the same seeds. */
static Graph voxel_graph(const Voxels *voxels, const Graph *reduced)
{
    int count = voxels->volume.count, *node_of = allocate(count, sizeof *node_of), nodes = 0;
    for (int group = 0; group < reduced->groups; group++)
        for (int i = 0; i < count; i++)
            if (reduced->group_of[i] == group)
                node_of[i] = nodes++;
    return graph_of_groups(&voxels->volume, voxels->frames, VOXEL_MEMBERS, node_of);
}

static double voxel_entry(const Solved *solved, int voxel, int pair)
{
    return block_row(&solved->spectrum.vectors, solved->graph.group_of[voxel])[pair];
}

static void compare_eigenpair(const Solved *full, const Solved *reduced, int voxels, int pair)
{
    double product = 0;
    assert_near(reduced->spectrum.values[pair], full->spectrum.values[pair], 1e-5);
    for (int i = 0; i < voxels; i++)
        product += voxel_entry(full, i, pair) * voxel_entry(reduced, i, pair);
    assert_true(fabs(product) > 0.05);
    for (int i = 0; i < voxels; i++)
        assert_near(copysign(1, product) * voxel_entry(reduced, i, pair),
                    voxel_entry(full, i, pair), 1e-3);
}

static void compare_labels(const Voxels *voxels, const Weights *weights, const Solved *full,
                           const Solved *reduced, CutRule rule)
{
    const Volume *volume = &voxels->volume;
    int *expected = cut_graph(volume, &full->graph, weights, &full->spectrum, rule);
    int *labels = cut_graph(volume, &reduced->graph, weights, &reduced->spectrum, rule);
    assert_memory_equal(labels, expected, volume->count * sizeof *labels);
    assert_int_equal(labels_compact(labels, volume->count), rule.segments);
    free(expected);
    free(labels);
}

TEST(the_reduced_graph_has_the_voxel_graphs_eigenpairs_and_labels)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        Voxels voxels = voxels_new(seed);
        Weights weights = weights_from(&voxels.parameters, VOXEL_MEMBERS);
        Solved reduced = solve(graph_new(&voxels.volume, voxels.frames, VOXEL_MEMBERS), &weights);
        Solved full = solve(voxel_graph(&voxels, &reduced.graph), &weights);
        assert_int_equal(full.graph.groups, voxels.volume.count);
        assert_true(3 * reduced.graph.groups < full.graph.groups);
        for (int pair = 0; pair < PAIRS; pair++)
            compare_eigenpair(&full, &reduced, voxels.volume.count, pair);
        compare_labels(&voxels, &weights, &full, &reduced, (CutRule){PAIRS, true, seed});
        solved_free(&reduced);
        solved_free(&full);
        voxels_free(&voxels);
    }
}

/* Of D^-1/2 W D^-1/2, by another method. */
static double *dense_values(const Solved *solved)
{
    int n = solved->graph.nodes;
    size_t cells = (size_t)n * n;
    double *values = allocate(n + 2 * cells, sizeof *values), *matrix = values + n;
    const float *degrees = solved->spectrum.degrees;
    for (const Link *link = solved->links; link < solved->links + solved->graph.edge_count; link++)
        matrix[link->a * n + link->b] = matrix[link->b * n + link->a] =
            link->weight / sqrt((double)degrees[link->a] * degrees[link->b]);
    dense_eigen(n, matrix, values, matrix + cells);
    return values;
}

TEST(each_instruction_set_finds_the_leading_eigenvalues)
{
    for (Isa isa = ISA_SCALAR; isa <= isa_widest(); isa++) {
        assert_ok(isa_choose(isa_names[isa]));
        Voxels voxels = voxels_new((int)isa);
        Weights weights = weights_from(&voxels.parameters, VOXEL_MEMBERS);
        Solved solved = solve(graph_new(&voxels.volume, voxels.frames, VOXEL_MEMBERS), &weights);
        double *expected = dense_values(&solved);
        assert_near(expected[0], 1, 1e-6);
        for (int pair = 0; pair < 9; pair++)
            assert_near(solved.spectrum.values[pair], expected[pair], 1e-4);
        free(expected);
        solved_free(&solved);
        voxels_free(&voxels);
    }
}

/* Four regions in a row, with boundaries of strength 0.1, 0.9 and 0.3. */
static void check_merging(MergeRule rule, float last_size, const int expected[4])
{
    const float strengths[] = {0.1F, 0.9F, 0.3F};
    float *sizes = allocate(4, sizeof *sizes);
    Links links = {0};
    for (int i = 0; i < 3; i++) {
        sizes[i] = 10;
        links_add(&links, i, i + 1, 2, 2 * strengths[i]);
    }
    sizes[3] = last_size;
    int count = 4, *labels = merge_regions(&links, sizes, &count, rule);
    assert_int_equal(count, expected[3] + 1);
    assert_memory_equal(labels, expected, sizeof(int[4]));
    free(labels);
}

TEST(merging_takes_the_weakest_boundaries_first)
{
    check_merging((MergeRule){.threshold = 0.2F}, 10, (int[]){0, 0, 1, 2});
    check_merging((MergeRule){.threshold = 0.2F, .most = 2}, 10, (int[]){0, 0, 1, 1});
    check_merging((MergeRule){.threshold = 1, .fewest = 3}, 10, (int[]){0, 0, 1, 2});
    check_merging((MergeRule){.threshold = 0.2F, .small = 10}, 5, (int[]){0, 0, 1, 1});
    check_merging((MergeRule){.threshold = 1, .last = 0.2F}, 10, (int[]){0, 0, 1, 1});
}

TEST(a_selected_rank_has_that_many_values_below_it)
{
    for (int seed = 0; seed < 200; seed++) {
        Random random = random_keyed(seed, 0);
        float values[40];
        int count = 1 + random_below(&random, 40), rank = random_below(&random, count);
        int below = 0, equal = 0;
        for (int i = 0; i < count; i++)
            values[i] = (float)random_below(&random, 12);
        float selected = select_rank(values, count, rank);
        for (int i = 0; i < count; i++) {
            below += values[i] < selected;
            equal += values[i] == selected;
        }
        assert_in_range(rank, below, below + equal - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reduced_graph_has_the_voxel_graphs_eigenpairs_and_labels),
        cmocka_unit_test(each_instruction_set_finds_the_leading_eigenvalues),
        cmocka_unit_test(merging_takes_the_weakest_boundaries_first),
        cmocka_unit_test(a_selected_rank_has_that_many_values_below_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
