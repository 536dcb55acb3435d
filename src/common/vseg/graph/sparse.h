/* Sparse symmetric matrices, and the tall dense blocks that they multiply. A block's row is a whole
 * number of vectors, so sixteen columns cost little more than one. */
#pragma once

#include "base/isa.h"
#include "vseg/graph/links.h"

#include <stddef.h>

enum { BLOCK_UNIT = 16 };

typedef struct {
    int column;
    float value;
} SparseEntry;

typedef struct {
    int rows;
    int *starts; /* row i has the entries from starts[i] up to starts[i + 1] */
    SparseEntry *entries;
} Sparse;

typedef struct {
    int rows, columns; /* a multiple of BLOCK_UNIT */
    float *values;
} Block;

/* Each link's weight stands at (a, b) and (b, a). */
Sparse sparse_from_links(int rows, const Link *links, int count);
void sparse_free(Sparse *matrix);

/* Zeroed, with at least that many columns. */
Block block_new(int rows, int columns);
void block_free(Block *block);

static inline float *block_row(const Block *block, int row)
{
    return block->values + (size_t)row * block->columns;
}

/* The column of the row's largest value, among the first `count`. */
int block_best(const Block *block, int row, int count);

typedef struct {
    /* y = product * M x + own * x + kept * y */
    void (*multiply)(const Sparse *m, const Block *x, float product, float own, float kept,
                     const Block *y);
    /* Gauss-Seidel sweeps, there and back, towards the x that minimises
     * sum anchor_i |x_i - target_i|^2 + sum M_ij |x_i - x_j|^2. */
    void (*smooth)(const Sparse *m, const float *anchors, const Block *target, int sweeps,
                   const Block *x);
    /* The square matrix a' b. */
    void (*inner)(const Block *a, const Block *b, double *result);
    /* result = x * matrix, where the matrix has a row for each column of x. */
    void (*transform)(const Block *x, const Block *matrix, const Block *result);
    /* Gives the label to each column p whose distance, 1 - centre . p, is its least so far. */
    void (*claim)(const Block *points, const float *centre, int label, float *distances,
                  int *labels);
} BlockKernels;

ISA_DECLARE(BlockKernels, block_kernels);

static inline const BlockKernels *blocks(void)
{
    return ISA_PICK(block_kernels);
}
