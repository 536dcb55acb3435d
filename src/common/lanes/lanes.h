/* Vector types for kernels that are written once and compiled for every back end.
 *
 * A vfloat or vint holds LANES values, one for each pixel. C's operators work on them, also with
 * a scalar on one side. A comparison gives a vint mask: combine masks with & and |, invert them
 * with invert(), and use them through choose() and any(). With one lane the types are float
 * and int, which is how nvcc sees them. */
#pragma once

#include "base/isa.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef LANES_ON_GPU
#define KERNEL static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define UNROLL_WHOLE _Pragma("unroll 25")
#define UNROLL_ON_GPU _Pragma("unroll 25")
#define UNROLL_ROWS _Pragma("unroll 5") /* more of a wide window's would spill registers */
#else
#define KERNEL static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("GCC unroll 8")
#define UNROLL_WHOLE _Pragma("GCC unroll 25")
#define UNROLL_ON_GPU
#define UNROLL_ROWS
#endif

#if LANES == 1
#include "lanes/scalar.h"
#else
#include "lanes/vector.h"
#endif

KERNEL vfloat splat(float value)
{
    vfloat zero = {0};
    return value - zero;
}

KERNEL vint splat_int(int value)
{
    vint zero = {0};
    return zero + value;
}

KERNEL vint invert(vint mask)
{
    return mask == 0;
}

/* The value where the mask is set, else 0. */
KERNEL vfloat where(vint mask, vfloat value)
{
    return choose(mask, value, splat(0));
}

/* A NaN becomes `low`. */
KERNEL vfloat clamp(vfloat value, float low, float high)
{
    return minimum(maximum(value, splat(low)), splat(high));
}

KERNEL vfloat square(vfloat value)
{
    return value * value;
}

/* exp(-x) for x >= 0, to a relative error of 2e-4; it levels off at about 1e-13. */
KERNEL vfloat exp_minus(vfloat x)
{
    vfloat power = 127.0F - minimum(x, splat(30)) * 1.44269504F;
    vint exponent = to_int(power);
    vfloat f = power - to_float(exponent);
    return from_bits(exponent << 23) * (1.0F + f * (0.695502F + f * (0.226270F + f * 0.078024F)));
}

/* Scrambles 32 bits, for random numbers that depend on a counter alone. */
KERNEL vuint scramble(vuint x)
{
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

/* Advances the state; uniform in [0, 1). */
KERNEL vfloat next_uniform(vuint *state)
{
    *state = scramble(*state + 0x9e3779b9U);
    return to_float((vint)(*state >> 8)) * (1.0F / (1 << 24));
}

/* Memory access with gaps between the lanes. Only the first `count` lanes are touched; a load gives
 * 0 in the others. */
KERNEL vfloat load_spaced(const float *from, size_t stride, int count)
{
    if (count >= LANES)
        return stride == 1 ? load(from) : gather(from, lane_index() * (int)stride);
    float values[LANES];
    for (int i = 0; i < LANES; i++)
        values[i] = i < count ? from[i * stride] : 0;
    return load(values);
}

KERNEL vint load_bytes_spaced(const uint8_t *from, size_t stride, int count)
{
    if (stride == 1 && count >= LANES)
        return load_bytes(from);
    if (LANES > 4 && count >= LANES + 3) /* a gather reads three bytes too many */
        return gather_bytes(from, lane_index() * (int)stride) & 255;
    int32_t values[LANES];
    for (int i = 0; i < LANES; i++)
        values[i] = i < count ? from[i * stride] : 0;
    return load_int(values);
}

KERNEL void store_first(float *to, vfloat value, int count)
{
    if (count >= LANES)
        store(to, value);
    else
        memcpy(to, &value, count * sizeof *to);
}

KERNEL void store_bytes_spaced(uint8_t *to, size_t stride, vint value, int count)
{
    if (stride == 1 && count >= LANES) {
        store_bytes(to, value);
        return;
    }
    int32_t values[LANES];
    store_int(values, value);
    for (int i = 0; i < LANES && i < count; i++)
        to[i * stride] = (uint8_t)values[i];
}

/* Byte number `index` of each lane, as a signed number. */
KERNEL vint signed_byte(vint packed, int index)
{
    return (vint)((vuint)packed << (24 - 8 * index)) >> 24;
}
