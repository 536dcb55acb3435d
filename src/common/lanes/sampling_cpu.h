/* sampling.h on a CPU, in fixed point.
 *
 * A position is taken from a whole pixel near the window and held in 32 bits: u in the low half and
 * v in the high half, each with 8 bits of fraction. One addition then steps both. A fraction f
 * weighs its two pixels by 255 - f and f. */
#pragma once

#define SAMPLE_UNIT (1.0F / (255 * 255))

KERNEL vint fixed_point(vfloat value)
{
    return to_int(value * 256.0F + 16384.5F) - 16384;
}

KERNEL vint pack_position(vfloat u, vfloat v)
{
    return (vint)((vuint)fixed_point(u) + ((vuint)fixed_point(v) << 16));
}

/* The bytes of a quad are the pixels (0, 0), (0, 1), (1, 0) and (1, 1). */
#if LANES >= 8
/* Rearranges each lane's bytes. A byte of the pattern names a byte of the lane; 0x80 gives 0. */
KERNEL vint pick_bytes(vint value, uint32_t pattern)
{
    vuint picks = (vuint)(lane_index() & 3) * 0x04040404U + pattern;
    return (vint)X86(shuffle_epi8)((Bits)value, (Bits)picks);
}

KERNEL vfloat interpolate(vint quad, vint position)
{
    vint rows = pick_bytes(position, 0x02020202) ^ 0x00ff00ff;
    vint columns = pick_bytes(position, 0x80008000) ^ 0x000000ff;
    Bits left_and_right = X86(maddubs_epi16)((Bits)rows, (Bits)quad);
    return to_float((vint)X86(madd_epi16)(left_and_right, (Bits)columns));
}

KERNEL vint texel_offset(vint position, int pitch)
{
    return (vint)X86(madd_epi16)((Bits)pick_bytes(position, 0x80038001),
                                 (Bits)splat_int(pitch << 16 | 1));
}
#else
KERNEL vfloat interpolate(vint quad, vint position)
{
    vfloat fu = to_float(position & 255), fv = to_float(position >> 16 & 255);
    vfloat left =
        (255.0F - fv) * to_float(signed_byte(quad, 0)) + fv * to_float(signed_byte(quad, 1));
    vfloat right =
        (255.0F - fv) * to_float(signed_byte(quad, 2)) + fv * to_float(signed_byte(quad, 3));
    return (255.0F - fu) * left + fu * right;
}

KERNEL vint texel_offset(vint position, int pitch)
{
    return (position >> 24) * pitch + (position >> 8 & 255);
}
#endif

/* A window's walk over the texture. */
typedef struct {
    vint x, y;  /* the pixel that positions are taken from */
    vint first; /* the position of the top left sample */
    vint across, down;
} Walk;

KERNEL Walk plan_walk(const SampleGrid *grid, int side, vint active)
{
    const int lead = TEXTURE_REACH + 1;
    vfloat u = where(active, grid->u) + (float)lead, v = where(active, grid->v) + (float)lead;
    vint whole_u = to_int(u), whole_v = to_int(v);
    Walk walk = {whole_u - 2 * lead, whole_v - 2 * lead,
                 pack_position(u - to_float(whole_u - lead), v - to_float(whole_v - lead)),
                 pack_position(where(active, grid->u_across), where(active, grid->v_across)),
                 pack_position(where(active, grid->u_down), where(active, grid->v_down))};
    walk.first -= side / 2 * (walk.across + walk.down);
    return walk;
}

KERNEL void gather_window(const Texture *texture, const Walk *walk, int side, vfloat *samples)
{
    vint origin = walk->y * texture->pitch + walk->x, row_start = walk->first;
    for (int row = 0; row < side; row++, row_start += walk->down) {
        vint position = row_start;
        UNROLL
        for (int column = 0; column < side; column++, position += walk->across) {
            vint offset = origin + texel_offset(position, texture->pitch);
            *samples++ = interpolate(gather_bytes(texture->texels, 2 * offset), position);
        }
    }
}

#if LANES == 16
#include "lanes/sampling_avx512.h"
#endif

KERNEL void sample_window(const Texture *texture, const SampleGrid *grid, int side, vint active,
                          vfloat *samples)
{
    Walk walk = plan_walk(grid, side, active);
#if LANES == 16
    if (permute_window(texture, grid, &walk, side, active, samples))
        return;
#endif
    gather_window(texture, &walk, side, samples);
}

KERNEL vint sample_pixels(const Texture *texture, int x, int y)
{
    const uint8_t *row = texture->texels + 2 * ((ptrdiff_t)y * texture->pitch + x);
    return signed_byte(load_pairs((const int16_t *)row), 0);
}
