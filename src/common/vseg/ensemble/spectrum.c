/* Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, 2006) on
 * M = D^-1/2 W D^-1/2, whose eigenvalues lie in [-1, 1].
 *
 * A round applies to a block of vectors the Chebyshev polynomial that stays within +-1 on [-1, c]
 * and grows fastest above, where c is the least Ritz value so far. Rayleigh-Ritz then turns the
 * block into the best eigenvectors within its span. The block's columns fill the vector lanes, so
 * one pass over the graph serves sixteen of them. */
#include "vseg/ensemble/spectrum.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/random.h"
#include "vseg/graph/dense.h"

#include <string.h>

enum { SPARE_COLUMNS = 3, MAX_ROUNDS = 40, MAX_DEGREE = 40 };
/* The most that a round may favour one vector over another, in single precision. */
#define GROWTH 400.0
#define FIRST_BOUND 0.6

static Sparse normalised_matrix(int nodes, const Link *links, int count, float *degrees)
{
    Sparse matrix = sparse_from_links(nodes, links, count);
    float *scales = allocate(nodes, sizeof *scales);
    for (int row = 0; row < nodes; row++) {
        double degree = 0;
        for (int i = matrix.starts[row]; i < matrix.starts[row + 1]; i++)
            degree += matrix.entries[i].value;
        degrees[row] = (float)degree;
        scales[row] = degree > 0 ? 1 / sqrtf(degrees[row]) : 0;
    }
    for (int row = 0; row < nodes; row++)
        for (int i = matrix.starts[row]; i < matrix.starts[row + 1]; i++)
            matrix.entries[i].value *= scales[row] * scales[matrix.entries[i].column];
    free(scales);
    return matrix;
}

static Block random_block(int rows, int columns)
{
    Block block = block_new(rows, columns);
    Random random = {0};
    for (size_t i = 0; i < (size_t)rows * block.columns; i += sizeof(uint64_t)) {
        uint64_t bits = random_bits(&random);
        for (size_t k = 0; k < sizeof bits; k++)
            block.values[i + k] = (float)(bits >> 8 * k & 255) - 127.5F;
    }
    return block;
}

static void swap_blocks(Block *a, Block *b)
{
    Block first = *a;
    *a = *b;
    *b = first;
}

static void filter(const Sparse *matrix, double bound, Block *x, Block *spare)
{
    float scale = (float)(2 / (bound + 1)), shift = scale - 1;
    int degree = (int)CLAMP(acosh(GROWTH) / acosh(scale + shift + 1e-6), 2, MAX_DEGREE);
    for (int step = 0; step < degree; step++) {
        float twice = step ? 2 : 1;
        blocks()->multiply(matrix, x, twice * scale, twice * shift, step ? -1 : 0, spare);
        swap_blocks(x, spare);
    }
}

/* Replaces the Gram matrix by a change of basis that makes the block orthonormal. A column that
 * depends on the others becomes 0. */
static void orthonormal_basis(int n, double *gram, double *scratch)
{
    double *lengths = allocate(n, sizeof *lengths);
    dense_eigen(n, gram, lengths, scratch);
    for (int i = 0; i < n * n; i++)
        gram[i] = lengths[i % n] > 1e-7 * lengths[0] ? scratch[i] / sqrt(lengths[i % n]) : 0;
    free(lengths);
}

/* Solves for M + 1, so that the columns that are 0 come last. */
static void rayleigh_ritz(const Sparse *matrix, Block *x, Block *spare, double *values)
{
    int n = x->columns;
    size_t cells = (size_t)n * n;
    double *basis = allocate(3 * cells, sizeof *basis), *a = basis + cells, *b = a + cells;
    blocks()->inner(x, x, basis);
    orthonormal_basis(n, basis, a);
    blocks()->multiply(matrix, x, 1, 1, 0, spare);
    blocks()->inner(x, spare, a);
    dense_multiply(n, a, false, basis, b);
    dense_multiply(n, basis, true, b, a);
    for (size_t i = 0; i < cells; i++)
        b[i] = (a[i] + a[i % n * n + i / n]) / 2;
    dense_eigen(n, b, values, a);
    dense_multiply(n, basis, false, a, b);
    Block rotation = block_new(n, n);
    for (size_t i = 0; i < cells; i++)
        rotation.values[i] = (float)b[i];
    blocks()->transform(x, &rotation, spare);
    swap_blocks(x, spare);
    for (int i = 0; i < n; i++)
        values[i] -= 1;
    block_free(&rotation);
    free(basis);
}

static bool has_settled(const double *values, const double *before, int count, double tolerance)
{
    for (int i = 0; i < count; i++)
        if (fabs(values[i] - before[i]) > tolerance * (1 - values[count - 1]) + 1e-6)
            return false;
    return true;
}

Spectrum spectrum_new(int nodes, const Link *links, int link_count, int count, double tolerance)
{
    Block x = random_block(nodes, count + SPARE_COLUMNS), spare = block_new(nodes, x.columns);
    double *values = allocate(x.columns, sizeof *values), *before = allocate(count, sizeof *before);
    float *degrees = allocate(nodes, sizeof *degrees);
    Sparse matrix = normalised_matrix(nodes, links, link_count, degrees);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double bound = nodes < 8 * x.columns ? 0 : FIRST_BOUND;
        filter(&matrix, round ? MAX(values[x.columns - 1], 0) : bound, &x, &spare);
        rayleigh_ritz(&matrix, &x, &spare, values);
        if (round > 0 && has_settled(values, before, count, tolerance))
            break;
        memcpy(before, values, count * sizeof *values);
    }
    for (int row = 0; row < nodes; row++) {
        float scale = degrees[row] > 0 ? 1 / sqrtf(degrees[row]) : 0;
        for (int i = 0; i < x.columns; i++)
            block_row(&x, row)[i] *= scale;
    }
    sparse_free(&matrix);
    block_free(&spare);
    free(before);
    return (Spectrum){values, x, degrees};
}

void spectrum_free(Spectrum *spectrum)
{
    free(spectrum->values);
    free(spectrum->degrees);
    block_free(&spectrum->vectors);
}
