#include "vseg/graph/sparse.h"

#include "base/memory.h"

#include <string.h>

Sparse sparse_from_links(int rows, const Link *links, int count)
{
    Sparse matrix = {rows, allocate(rows + 2, sizeof(int)),
                     allocate_pixels(2 * (size_t)count, sizeof(SparseEntry))};
    int *next = matrix.starts + 1;
    for (int i = 0; i < count; i++) {
        next[links[i].a + 1]++;
        next[links[i].b + 1]++;
    }
    for (int row = 0; row < rows; row++)
        next[row + 1] += next[row];
    for (int i = 0; i < count; i++) {
        matrix.entries[next[links[i].a]++] = (SparseEntry){links[i].b, links[i].weight};
        matrix.entries[next[links[i].b]++] = (SparseEntry){links[i].a, links[i].weight};
    }
    return matrix;
}

void sparse_free(Sparse *matrix)
{
    free(matrix->starts);
    free(matrix->entries);
    *matrix = (Sparse){0};
}

Block block_new(int rows, int columns)
{
    Block block = {rows, (columns + BLOCK_UNIT - 1) / BLOCK_UNIT * BLOCK_UNIT, NULL};
    size_t count = (size_t)rows * block.columns;
    block.values = memset(allocate_pixels(count, sizeof(float)), 0, count * sizeof(float));
    return block;
}

void block_free(Block *block)
{
    free(block->values);
    *block = (Block){0};
}

int block_best(const Block *block, int row, int count)
{
    const float *values = block_row(block, row);
    float most = values[0];
    int best = 0;
    for (int i = 1; i < count; i++) {
        best = values[i] > most ? i : best;
        most = values[i] > most ? values[i] : most;
    }
    return best;
}
