/* Rows are scaled to unit length (Ng, Jordan and Weiss, 2002), and so are the centres: the nearest
 * centre is then the one of the largest product. Seeds are drawn as in k-means++, with a chance in
 * proportion to size times squared distance. */
#include "vseg/ensemble/kmeans.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/random.h"

enum { ITERATIONS = 3 };

static float dot(const float *a, const float *b, int count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static Block directions_of(const Block *block, int count, int dimensions)
{
    Block points = block_new(count, dimensions);
    for (int row = 0; row < count; row++) {
        const float *from = block_row(block, row);
        float scale = 1 / sqrtf(dot(from, from, dimensions) + 1e-30F);
        for (int i = 0; i < dimensions; i++)
            block_row(&points, row)[i] = from[i] * scale;
    }
    return points;
}

static int draw(const float *sizes, const float *distances, int count, Random *random)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += sizes[i] * distances[i];
    int drawn = 0;
    for (double left = random_between(random, 0, total); drawn < count - 1; drawn++)
        if ((left -= sizes[drawn] * distances[drawn]) < 0)
            break;
    return drawn;
}

/* Gives each point its nearest seed. */
static void scatter_seeds(const Block *points, const float *sizes, int clusters, Random random, int *labels)
{
    float *distances = allocate(points->rows, sizeof *distances);
    for (int i = 0; i < points->rows; i++)
        distances[i] = 2;
    for (int cluster = 0; cluster < clusters; cluster++) {
        const float *centre = block_row(points, draw(sizes, distances, points->rows, &random));
        for (int i = 0; i < points->rows; i++) {
            float distance = MAX(1 - dot(centre, block_row(points, i), points->columns), 0);
            labels[i] = distance < distances[i] ? cluster : labels[i];
            distances[i] = MIN(distance, distances[i]);
        }
    }
    free(distances);
}

/* A column for each centre. */
static Block centres_of(const Block *points, const float *sizes, const int *labels, int clusters)
{
    Block sums = block_new(clusters, points->columns), centres = block_new(points->columns, clusters);
    for (int i = 0; i < points->rows; i++) {
        float *sum = block_row(&sums, labels[i]);
#pragma omp simd
        for (int d = 0; d < points->columns; d++)
            sum[d] += sizes[i] * block_row(points, i)[d];
    }
    Block units = directions_of(&sums, clusters, points->columns);
    for (int cluster = 0; cluster < clusters; cluster++)
        for (int d = 0; d < points->columns; d++)
            block_row(&centres, d)[cluster] = block_row(&units, cluster)[d];
    block_free(&sums);
    block_free(&units);
    return centres;
}

int *cluster_directions(const Block *block, const float *sizes, int count, int dimensions,
int clusters, int seed)
{
    Block points = directions_of(block, count, dimensions), products = block_new(count, clusters);
    int *labels = allocate(count, sizeof *labels);
    scatter_seeds(&points, sizes, clusters, random_keyed(seed, 0), labels);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        Block centres = centres_of(&points, sizes, labels, clusters);
        blocks()->transform(&points, &centres, &products);
        for (int i = 0; i < count; i++)
            labels[i] = block_best(&products, i, clusters);
        block_free(&centres);
    }
    block_free(&points);
    block_free(&products);
    return labels;
}
