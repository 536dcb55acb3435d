/* Inverse search. An 8x8 patch P of the first image looks for the shift s that minimises
 *
 *     sum (r - mean r)^2,    r(x) = I(x + s) - P(x),
 *
 * which ignores a change of brightness. The Gauss-Newton step is -H^-1 sum g r, where g is the
 * patch's own gradient less its mean and H = sum g g', so both are computed once. Before it
 * descends, a patch tries its neighbours' shifts: that carries a match along a thin object.
 *
 * A pixel's flow is the mean of the shifts of the patches over it, weighted by how well each
 * matches at that pixel. The lanes hold a part of one patch. */
#include "vseg/flow/kernels.h"

#include "base/linear.h"
#include "base/memory.h"
#include "lanes/lanes.h"

enum { SIDE = 8, AREA = SIDE * SIDE, PARTS = AREA / LANES, MAX_STEPS = 6 };
/* In pixels: a shorter step ends the descent, and a neighbour's shift must differ by more. */
#define LEAST_STEP 0.03F
#define LEAST_JUMP 0.4F

typedef struct {
    int x, y;
    vfloat pixels[PARTS], gx[PARTS], gy[PARTS];
    float inverse_xx, inverse_xy, inverse_yy;
} Patch;

typedef struct {
    Shift shift;
    float cost;
    vfloat residual[PARTS];
} Match;

typedef struct {
    const Plane *from, *to;
    int stride, columns, rows;
    Shift *shifts;
} Grid;

KERNEL vfloat load_part(const float *corner, ptrdiff_t stride, int part)
{
    const float *at = corner + part * LANES / SIDE * stride + part * LANES % SIDE;
#if LANES == 16
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(at)),
                              _mm256_loadu_ps(at + stride), 1);
#else
    return load(at);
#endif
}

KERNEL void add_part(float *corner, ptrdiff_t stride, int part, vfloat value)
{
    float *at = corner + part * LANES / SIDE * stride + part * LANES % SIDE;
    value += load_part(corner, stride, part);
#if LANES == 16
    _mm256_storeu_ps(at, _mm512_castps512_ps256(value));
    _mm256_storeu_ps(at + stride, _mm512_extractf32x8_ps(value, 1));
#else
    store(at, value);
#endif
}

KERNEL float mean_of(const vfloat values[PARTS])
{
    vfloat sum = values[0];
    UNROLL
    for (int i = 1; i < PARTS; i++)
        sum += values[i];
    return lane_sum(sum) * (1.0F / AREA);
}

KERNEL float dot(const vfloat a[PARTS], const vfloat b[PARTS])
{
    vfloat sum = a[0] * b[0];
    UNROLL
    for (int i = 1; i < PARTS; i++)
        sum += a[i] * b[i];
    return lane_sum(sum);
}

KERNEL void load_pixels(const Grid *grid, int column, int row, Patch *patch)
{
    patch->x = MIN(column * grid->stride, MAX(grid->from->width - SIDE, 0));
    patch->y = MIN(row * grid->stride, MAX(grid->from->height - SIDE, 0));
    UNROLL
    for (int i = 0; i < PARTS; i++)
        patch->pixels[i] =
            load_part(plane_row(grid->from, patch->y) + patch->x, grid->from->stride, i);
}

KERNEL void load_gradient(const Plane *image, Patch *patch)
{
    const float *corner = plane_row(image, patch->y) + patch->x;
    ptrdiff_t down = image->stride;
    UNROLL
    for (int i = 0; i < PARTS; i++) {
        patch->gx[i] = 0.5F * (load_part(corner + 1, down, i) - load_part(corner - 1, down, i));
        patch->gy[i] =
            0.5F * (load_part(corner + down, down, i) - load_part(corner - down, down, i));
    }
    float mean_x = mean_of(patch->gx), mean_y = mean_of(patch->gy);
    UNROLL
    for (int i = 0; i < PARTS; i++) {
        patch->gx[i] -= mean_x;
        patch->gy[i] -= mean_y;
    }
    const float damping = 32; /* a plain patch stays where the coarser level put it */
    float xx = dot(patch->gx, patch->gx) + damping, yy = dot(patch->gy, patch->gy) + damping;
    float xy = dot(patch->gx, patch->gy), scale = 1 / (xx * yy - xy * xy);
    patch->inverse_xx = yy * scale;
    patch->inverse_xy = -xy * scale;
    patch->inverse_yy = xx * scale;
}

KERNEL void match_at(const Patch *patch, const Plane *image, Shift shift, Match *match)
{
    float x = CLAMP((float)(patch->x + SIDE) + shift.x, 0, (float)(image->width + SIDE));
    float y = CLAMP((float)(patch->y + SIDE) + shift.y, 0, (float)(image->height + SIDE));
    int left = (int)x, top = (int)y;
    float fx = x - (float)left, fy = y - (float)top;
    const float *corner = plane_row(image, top - SIDE) + left - SIDE;
    ptrdiff_t down = image->stride;
    UNROLL
    for (int i = 0; i < PARTS; i++) {
        vfloat a = load_part(corner, down, i), b = load_part(corner + 1, down, i);
        vfloat c = load_part(corner + down, down, i), d = load_part(corner + down + 1, down, i);
        vfloat upper = a + fx * (b - a), lower = c + fx * (d - c);
        match->residual[i] = upper + fy * (lower - upper) - patch->pixels[i];
    }
    float mean = mean_of(match->residual);
    match->cost = dot(match->residual, match->residual) - AREA * mean * mean;
    match->shift = shift;
}

KERNEL bool try_shift(const Patch *patch, const Plane *image, Shift shift, float least, Match *best)
{
    if (fabsf(shift.x - best->shift.x) + fabsf(shift.y - best->shift.y) < least)
        return false;
    Match match;
    match_at(patch, image, shift, &match);
    if (match.cost >= best->cost)
        return false;
    *best = match;
    return true;
}

KERNEL void descend(const Patch *patch, const Plane *image, Match *best)
{
    for (int i = 0; i < MAX_STEPS; i++) {
        float bx = dot(patch->gx, best->residual), by = dot(patch->gy, best->residual);
        Shift next = {best->shift.x - patch->inverse_xx * bx - patch->inverse_xy * by,
                      best->shift.y - patch->inverse_xy * bx - patch->inverse_yy * by};
        if (!try_shift(patch, image, next, LEAST_STEP, best))
            return;
    }
}

/* `back` points to the neighbours that this pass has already visited. */
static void improve_patch(const Grid *grid, int column, int row, int back)
{
    Shift *shift = &grid->shifts[row * grid->columns + column];
    Patch patch;
    Match best;
    load_pixels(grid, column, row, &patch);
    match_at(&patch, grid->to, *shift, &best);
    bool moved = back < 0;
    if (column + back >= 0 && column + back < grid->columns)
        moved |= try_shift(&patch, grid->to, shift[back], LEAST_JUMP, &best);
    if (row + back >= 0 && row + back < grid->rows)
        moved |=
            try_shift(&patch, grid->to, shift[(ptrdiff_t)back * grid->columns], LEAST_JUMP, &best);
    if (moved) {
        load_gradient(grid->from, &patch);
        descend(&patch, grid->to, &best);
    }
    *shift = best.shift;
}

static void start_shifts(const Grid *grid, const Flow *flow)
{
    for (int row = 0; row < grid->rows; row++) {
        int y = MIN(row * grid->stride + SIDE / 2, grid->from->height - 1);
        for (int column = 0; column < grid->columns; column++) {
            int x = MIN(column * grid->stride + SIDE / 2, grid->from->width - 1);
            grid->shifts[row * grid->columns + column] =
                (Shift){plane_row(&flow->u, y)[x], plane_row(&flow->v, y)[x]};
        }
    }
}

static void blend_patch(const Grid *grid, int column, int row, const Flow *sum, const Plane *total)
{
    Patch patch;
    Match match;
    load_pixels(grid, column, row, &patch);
    match_at(&patch, grid->to, grid->shifts[row * grid->columns + column], &match);
    float mean = mean_of(match.residual), floor = 1 + match.cost * (0.1F / AREA);
    ptrdiff_t down = total->stride, at = patch.y * down + patch.x;
    UNROLL
    for (int i = 0; i < PARTS; i++) {
        vfloat weight = 1.0F / (square(match.residual[i] - mean) + floor);
        add_part(sum->u.origin + at, down, i, weight * match.shift.x);
        add_part(sum->v.origin + at, down, i, weight * match.shift.y);
        add_part(total->origin + at, down, i, weight);
    }
}

static Flow blend(const Grid *grid)
{
    int width = grid->from->width, height = grid->from->height;
    Flow flow = {plane_zeroed(width, height), plane_zeroed(width, height)};
    Plane total = plane_zeroed(width, height);
    /* Patches that overlap come far apart in time, so that a load need not wait for a store. */
    for (int row = 0; row < grid->rows; row++)
        for (int phase = 0; phase < 3; phase++)
            for (int column = phase; column < grid->columns; column += 3)
                blend_patch(grid, column, row, &flow, &total);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x += LANES) {
            ptrdiff_t at = y * total.stride + x;
            vfloat share = 1.0F / maximum(load(total.origin + at), splat(1e-12F));
            store(flow.u.origin + at, load(flow.u.origin + at) * share);
            store(flow.v.origin + at, load(flow.v.origin + at) * share);
        }
    }
    plane_free(&total);
    plane_extend(&flow.u, 1);
    plane_extend(&flow.v, 1);
    return flow;
}

static int patches_along(int length, int stride)
{
    return (MAX(length - SIDE, 0) + stride - 1) / stride + 1;
}

static void search(const Plane *from, const Plane *to, int stride, Flow *flow)
{
    int columns = patches_along(from->width, stride), rows = patches_along(from->height, stride);
    Grid grid = {from, to, stride, columns, rows, allocate((size_t)columns * rows, sizeof(Shift))};
    start_shifts(&grid, flow);
    flow_free(flow);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            improve_patch(&grid, column, row, -1);
    for (int row = rows - 1; row >= 0; row--)
        for (int column = columns - 1; column >= 0; column--)
            improve_patch(&grid, column, row, 1);
    *flow = blend(&grid);
    free(grid.shifts);
}

const PatchKernels ISA_NAME(patch_kernels) = {search};
