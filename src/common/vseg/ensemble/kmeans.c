/* Points are scaled to unit length (Ng, Jordan and Weiss, 2002), and so are the centres: half the
 * squared distance between two is then 1 less their product. Seeds are drawn as in k-means++, with
 * a chance in proportion to size times squared distance. */
#include "vseg/ensemble/kmeans.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

enum { ITERATIONS = 3 };

typedef struct {
    Block points; /* a column for each */
    Block centres;
    const float *sizes;
    float *distances; /* to the nearest centre so far */
    int *labels;
    int count;
} Clustering;

/* Copies a vector at unit length, to entries that lie `step` apart. */
static void put_direction(const float *from, int dimensions, float *to, size_t step)
{
    float squares = 1e-30F;
    for (int d = 0; d < dimensions; d++)
        squares += from[d] * from[d];
    for (int d = 0; d < dimensions; d++)
        to[d * step] = from[d] / sqrtf(squares);
}

static void forget_distances(const Clustering *state)
{
    for (int i = 0; i < state->count; i++)
        state->distances[i] = 2;
}

static void add_to_centre(const Clustering *state, int cluster, int point)
{
    for (int d = 0; d < state->points.rows; d++)
        block_row(&state->centres, cluster)[d] +=
            state->sizes[point] * block_row(&state->points, d)[point];
}

static void finish_centre(const Clustering *state, int cluster)
{
    float *centre = block_row(&state->centres, cluster);
    put_direction(centre, state->points.rows, centre, 1);
    blocks()->claim(&state->points, centre, cluster, state->distances, state->labels);
}

static int draw_point(const Clustering *state, Random *random)
{
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < state->count; i++)
        total += state->sizes[i] * state->distances[i];
    int drawn = 0;
    for (double left = random_between(random, 0, total); drawn < state->count - 1; drawn++)
        if ((left -= state->sizes[drawn] * state->distances[drawn]) < 0)
            break;
    return drawn;
}

static void move_centres(Clustering *state)
{
    int clusters = state->centres.rows;
    block_free(&state->centres);
    state->centres = block_new(clusters, state->points.rows);
    for (int i = 0; i < state->count; i++)
        add_to_centre(state, state->labels[i], i);
    forget_distances(state);
    for (int cluster = 0; cluster < clusters; cluster++)
        finish_centre(state, cluster);
}

int *cluster_directions(const Block *block, const float *sizes, int count, int dimensions,
                        int clusters, int seed)
{
    Block points = block_new(dimensions, count);
    Clustering state = {points,
                        block_new(clusters, dimensions),
                        sizes,
                        allocate(points.columns, sizeof(float)),
                        allocate(points.columns, sizeof(int)),
                        count};
    Random random = random_keyed(seed, 0);
    for (int i = 0; i < count; i++)
        put_direction(block_row(block, i), dimensions, points.values + i, points.columns);
    forget_distances(&state);
    for (int cluster = 0; cluster < clusters; cluster++) {
        add_to_centre(&state, cluster, draw_point(&state, &random));
        finish_centre(&state, cluster);
    }
    for (int iteration = 0; iteration < ITERATIONS; iteration++)
        move_centres(&state);
    block_free(&state.points);
    block_free(&state.centres);
    free(state.distances);
    return state.labels;
}
