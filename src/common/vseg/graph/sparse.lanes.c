#include "vseg/graph/sparse.h"

#include "base/linear.h"
#include "lanes/lanes.h"

enum { PARTS = BLOCK_UNIT / LANES, INNER_ROWS = 128 };

/* One unit of a row of M x. Gives the sum of the row of M. */
KERNEL float row_product(const Sparse *m, int row, const Block *x, int unit, vfloat sums[PARTS])
{
    float total = 0;
    UNROLL
    for (int p = 0; p < PARTS; p++)
        sums[p] = splat(0);
    for (int i = m->starts[row]; i < m->starts[row + 1]; i++) {
        const float *other = block_row(x, m->entries[i].column) + unit;
        total += m->entries[i].value;
        UNROLL
        for (ptrdiff_t p = 0; p < PARTS; p++)
            sums[p] += m->entries[i].value * load(other + p * LANES);
    }
    return total;
}

static void multiply(const Sparse *m, const Block *x, float product, float own, float kept,
                     const Block *y)
{
    const Block from = *x, to = *y;
    for (int unit = 0; unit < from.columns; unit += BLOCK_UNIT) {
        for (int row = 0; row < m->rows; row++) {
            vfloat sums[PARTS];
            row_product(m, row, &from, unit, sums);
            const float *self = block_row(&from, row) + unit;
            float *out = block_row(&to, row) + unit;
            UNROLL
            for (int p = 0; p < PARTS; p++, self += LANES, out += LANES)
                store(out, product * sums[p] + own * load(self) + kept * load(out));
        }
    }
}

KERNEL void smooth_row(const Sparse *m, int row, float anchor, const Block *target, const Block *x)
{
    for (int unit = 0; unit < x->columns; unit += BLOCK_UNIT) {
        vfloat sums[PARTS];
        float share = 1 / (row_product(m, row, x, unit, sums) + anchor + 1e-9F);
        const float *goal = block_row(target, row) + unit;
        float *out = block_row(x, row) + unit;
        UNROLL
        for (int p = 0; p < PARTS; p++, goal += LANES, out += LANES) /* no denormal numbers */
            store(out, (sums[p] + anchor * load(goal)) * share + 1e-12F);
    }
}

static void smooth(const Sparse *m, const float *anchors, const Block *target, int sweeps,
                   const Block *x)
{
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int i = 0; i < m->rows; i++) {
            int row = sweep % 2 ? m->rows - 1 - i : i;
            smooth_row(m, row, anchors[row], target, x);
        }
    }
}

/* Adds a tile of a' b over some rows: few enough for single precision. */
KERNEL void add_inner_tile(const Block *a, const Block *b, int first, int i, int j, double *result)
{
    vfloat sums[8];
    UNROLL
    for (int k = 0; k < 8; k++)
        sums[k] = splat(0);
    for (int row = first; row < MIN(first + INNER_ROWS, a->rows); row++) {
        vfloat right = load(block_row(b, row) + j);
        UNROLL
        for (int k = 0; k < 8; k++)
            sums[k] += block_row(a, row)[i + k] * right;
    }
    for (int k = 0; k < 8; k++) {
        float lanes[LANES];
        store(lanes, sums[k]);
        for (int lane = 0; lane < LANES; lane++)
            result[(i + k) * a->columns + j + lane] += lanes[lane];
    }
}

static void inner(const Block *a, const Block *b, double *result)
{
    memset(result, 0, sizeof *result * a->columns * a->columns);
    for (int first = 0; first < a->rows; first += INNER_ROWS)
        for (int i = 0; i < a->columns; i += 8)
            for (int j = 0; j < a->columns; j += LANES)
                add_inner_tile(a, b, first, i, j, result);
}

static void transform(const Block *x, const Block *matrix, const Block *result)
{
    for (int row = 0; row < x->rows; row++) {
        const float *from = block_row(x, row);
        for (int j = 0; j < matrix->columns; j += LANES) {
            vfloat even = splat(0), odd = splat(0);
            UNROLL
            for (int i = 0; i < x->columns; i += 2) {
                even += from[i] * load(block_row(matrix, i) + j);
                odd += from[i + 1] * load(block_row(matrix, i + 1) + j);
            }
            store(block_row(result, row) + j, even + odd);
        }
    }
}

static void claim(const Block *points, const float *centre, int label, float *distances,
                  int *labels)
{
    for (int i = 0; i < points->columns; i += LANES) {
        vfloat distance = splat(1), least = load(distances + i);
        for (int d = 0; d < points->rows; d++)
            distance -= centre[d] * load(block_row(points, d) + i);
        distance = maximum(distance, splat(0));
        store_int(labels + i, choose_int(distance < least, splat_int(label), load_int(labels + i)));
        store(distances + i, minimum(distance, least));
    }
}

const BlockKernels ISA_NAME(block_kernels) = {multiply, smooth, inner, transform, claim};
