/* Sampling without gathers, for the usual case that the 16 lanes' windows lie side by side.
 *
 * For each sample a block of 32 texels by 2, 4 or 8 rows is loaded whole, and a permute hands each
 * lane its quad. The block follows the window of a guide lane. The result is gather_window()'s. */
#pragma once

enum { BLOCK_WIDTH = 32 };

/* The top left corner of the first sample's block and its steps, in pixels with 8 bits of fraction.
 */
typedef struct {
    int u, v, u_across, v_across, u_down, v_down;
} BlockPath;

KERNEL vint permute_rows(const uint8_t *block, ptrdiff_t row_bytes, vint words)
{
    return (vint)_mm512_permutex2var_epi16(_mm512_loadu_si512(block), (Bits)words,
                                           _mm512_loadu_si512(block + row_bytes));
}

KERNEL vint choose_by_bit(vint value, int bit, vint set, vint clear)
{
    __mmask16 mask = _mm512_test_epi32_mask((Bits)value, (Bits)splat_int(1 << bit));
    return (vint)_mm512_mask_blend_epi32(mask, (Bits)clear, (Bits)set);
}

/* The position is taken from the block's corner. */
KERNEL vint quads_in_block(const uint8_t *block, ptrdiff_t row_bytes, int rows, vint position)
{
    vint words = (vint)_mm512_maddubs_epi16((Bits)pick_bytes(position, 0x03010301),
                                            (Bits)splat_int(0x20012001)) +
                 0x10000;
    vint top = permute_rows(block, row_bytes, words);
    if (rows > 2)
        top =
            choose_by_bit(position, 25, permute_rows(block + 2 * row_bytes, row_bytes, words), top);
    if (rows <= 4)
        return top;
    vint bottom = choose_by_bit(position, 25, permute_rows(block + 6 * row_bytes, row_bytes, words),
                                permute_rows(block + 4 * row_bytes, row_bytes, words));
    return choose_by_bit(position, 26, bottom, top);
}

KERNEL void walk_blocks(const Texture *texture, const Walk *walk, BlockPath path, int side,
                        int rows, vfloat *samples)
{
    ptrdiff_t row_bytes = 2 * (ptrdiff_t)texture->pitch;
    vuint row_start = (vuint)walk->first + ((vuint)walk->x << 8) + ((vuint)walk->y << 24);
    for (int row = 0; row < side; row++, row_start += (vuint)walk->down) {
        vuint position = row_start;
        int u = path.u + row * path.u_down, v = path.v + row * path.v_down;
        UNROLL
        for (int column = 0; column < side; column++) {
            int x = u >> 8, y = v >> 8;
            vint in_block = (vint)(position - (((uint32_t)x << 8) + ((uint32_t)y << 24)));
            const uint8_t *block = texture->texels + y * row_bytes + 2 * (ptrdiff_t)x;
            *samples++ =
                interpolate(quads_in_block(block, row_bytes, rows, in_block), (vint)position);
            position += (vuint)walk->across;
            u += path.u_across;
            v += path.v_across;
        }
    }
}

KERNEL float lane_of(vfloat value, int lane)
{
    return _mm512_cvtss_f32(_mm512_permutexvar_ps((Bits)splat_int(lane), value));
}

/* One coordinate of the lanes' windows, against a window midway between two guide lanes'. */
typedef struct {
    float centre, across, down;
    vfloat deviation; /* the farthest that any sample of a lane lies from the guide's */
} Spread;

KERNEL Spread spread_of(vfloat centre, vfloat across, vfloat down, int half, int first, int last)
{
    Spread s = {0.5F * (lane_of(centre, first) + lane_of(centre, last)), lane_of(across, first),
                lane_of(down, first), splat(0)};
    const float rounding = (float)(half + 1) / 128;
    s.deviation = absolute(centre - s.centre) + rounding +
                  (float)half * (absolute(across - s.across) + absolute(down - s.down));
    return s;
}

KERNEL int to_fixed(float value)
{
    return _mm_cvt_ss2si(_mm_set_ss(256 * value));
}

/* Gives false, and does nothing, if the active lanes' windows lie too far apart. */
KERNEL bool permute_window(const Texture *texture, const SampleGrid *grid, const Walk *walk,
                           int side, vint active, vfloat *samples)
{
    unsigned lanes = _mm512_movepi32_mask((Bits)active);
    int half = side / 2, first = __builtin_ctz(lanes), last = 31 - __builtin_clz(lanes);
    Spread u = spread_of(grid->u, grid->u_across, grid->u_down, half, first, last);
    Spread v = spread_of(grid->v, grid->v_across, grid->v_down, half, first, last);
    if (any(active & ((u.deviation > 0.5F * (BLOCK_WIDTH - 2)) | (v.deviation > 3.5F))))
        return false;
    int rows = any(active & (v.deviation > 1.5F)) ? 8 : any(active & (v.deviation > 0.5F)) ? 4 : 2;
    BlockPath path = {
        0, 0, to_fixed(u.across), to_fixed(v.across), to_fixed(u.down), to_fixed(v.down)};
    path.u = to_fixed(u.centre) - half * (path.u_across + path.u_down) - 128 * (BLOCK_WIDTH - 2);
    path.v = to_fixed(v.centre) - half * (path.v_across + path.v_down) - 128 * (rows - 1);
    if (rows == 2)
        walk_blocks(texture, walk, path, side, 2, samples);
    else if (rows == 4)
        walk_blocks(texture, walk, path, side, 4, samples);
    else
        walk_blocks(texture, walk, path, side, 8, samples);
    return true;
}
