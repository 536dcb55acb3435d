/* The primitives of lanes.h for 4, 8 and 16 lanes, in GCC's vector extensions. Intrinsics stand
 * only where those have no spelling for an instruction. */
#pragma once

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef int16_t vpair __attribute__((vector_size(2 * LANES)));
typedef uint8_t vbyte __attribute__((vector_size(LANES)));

#ifdef __x86_64__
#include <immintrin.h>
#if LANES == 16
#define X86(name) _mm512_##name
typedef __m512i Bits;
#elif LANES == 8
#define X86(name) _mm256_##name
typedef __m256i Bits;
#else
#define X86(name) _mm_##name
#endif
#endif

/* Loads and stores need no alignment. */
KERNEL vfloat load(const float *from)
{
    vfloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void store(float *to, vfloat value)
{
    memcpy(to, &value, sizeof value);
}

KERNEL vint load_int(const int32_t *from)
{
    vint value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void store_int(int32_t *to, vint value)
{
    memcpy(to, &value, sizeof value);
}

KERNEL vint load_pairs(const int16_t *from)
{
#if LANES == 16
    return (vint)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
#elif LANES == 8
    return (vint)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
#else
    return (vint){from[0], from[1], from[2], from[3]};
#endif
}

/* Keeps the two low bytes of each lane. */
KERNEL void store_pairs(int16_t *to, vint value)
{
    vpair pairs = __builtin_convertvector(value, vpair);
    memcpy(to, &pairs, sizeof pairs);
}

KERNEL vint load_bytes(const uint8_t *from)
{
#if LANES == 16
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
#elif LANES == 8
    return (vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
    return (vint){from[0], from[1], from[2], from[3]};
#endif
}

/* Keeps the low byte of each lane. */
KERNEL void store_bytes(uint8_t *to, vint value)
{
    vbyte bytes = __builtin_convertvector(value, vbyte);
    memcpy(to, &bytes, sizeof bytes);
}

/* 0, 1, 2, ... */
KERNEL vint lane_index(void)
{
    static const int32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(indices);
}

KERNEL vfloat to_float(vint value)
{
    return __builtin_convertvector(value, vfloat);
}

/* Rounds towards zero. */
KERNEL vint to_int(vfloat value)
{
    return __builtin_convertvector(value, vint);
}

KERNEL vfloat from_bits(vint bits)
{
    return (vfloat)bits;
}

KERNEL vint to_bits(vfloat value)
{
    return (vint)value;
}

KERNEL vint choose_int(vint mask, vint yes, vint no)
{
    return (mask & yes) | (~mask & no);
}

KERNEL vfloat choose(vint mask, vfloat yes, vfloat no)
{
    return (vfloat)choose_int(mask, (vint)yes, (vint)no);
}

KERNEL bool any(vint mask)
{
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask) != 0;
#elif defined(X86)
    return X86(movemask_ps)((vfloat)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

KERNEL float lane_sum(vfloat value)
{
#if LANES == 16
    return _mm512_reduce_add_ps(value);
#else
#if LANES == 8
    value += _mm256_permute2f128_ps(value, value, 1);
#endif
    return (value[0] + value[2]) + (value[1] + value[3]);
#endif
}

/* Each lane gets the value of the lane that it names. */
KERNEL vfloat shuffle(vfloat value, vint lane)
{
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)lane, value);
#elif LANES == 8
    return _mm256_permutevar8x32_ps(value, (__m256i)lane);
#else
    return (vfloat){value[lane[0]], value[lane[1]], value[lane[2]], value[lane[3]]};
#endif
}

/* minimum() and maximum() give b if either is a NaN. */
KERNEL vfloat minimum(vfloat a, vfloat b)
{
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

KERNEL vfloat maximum(vfloat a, vfloat b)
{
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

KERNEL vfloat absolute(vfloat value)
{
    return (vfloat)((vint)value & INT32_MAX);
}

KERNEL vfloat root(vfloat value)
{
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    return (vfloat){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

/* For positive values, to a relative error of 1e-6. */
KERNEL vfloat inverse_root(vfloat value)
{
#if LANES == 16
    vfloat estimate = _mm512_rsqrt14_ps(value);
#elif defined(X86)
    vfloat estimate = X86(rsqrt_ps)(value);
#else
    vfloat estimate = 1.0F / root(value);
#endif
    return estimate * (1.5F - 0.5F * value * estimate * estimate);
}

KERNEL vfloat gather(const float *table, vint index)
{
#if LANES == 16
    return _mm512_i32gather_ps((__m512i)index, table, 4);
#elif LANES == 8
    return _mm256_i32gather_ps(table, (__m256i)index, 4);
#else
    return (vfloat){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/* The four bytes at each offset, the first in the lowest bits. */
KERNEL vint gather_bytes(const void *table, vint offset)
{
#if LANES == 16
    return (vint)_mm512_i32gather_epi32((__m512i)offset, table, 1);
#elif LANES == 8
    return (vint)_mm256_i32gather_epi32((const int *)table, (__m256i)offset, 1);
#else
    int32_t values[LANES];
    for (int i = 0; i < LANES; i++)
        memcpy(&values[i], (const char *)table + offset[i], sizeof values[i]);
    return load_int(values);
#endif
}

/* Starts to bring memory into the cache. */
KERNEL void prefetch(const void *address)
{
    __builtin_prefetch(address);
}

/* For a gather whose lanes lie close together. */
KERNEL void prefetch_bytes(const void *table, vint offset)
{
    prefetch((const char *)table + offset[1]);
    prefetch((const char *)table + offset[LANES - 2]);
}

/* The sum of the absolute differences of each lane's three low bytes. */
KERNEL vint byte_distance(vint a, vint b)
{
#if LANES >= 8
    Bits gaps = X86(sub_epi8)(X86(max_epu8)((Bits)a, (Bits)b), X86(min_epu8)((Bits)a, (Bits)b));
    return (vint)X86(madd_epi16)(X86(maddubs_epi16)(gaps, X86(set1_epi32)(0x010101)),
                                 X86(set1_epi16)(1));
#else
    vint sum = {0};
    for (int shift = 0; shift < 24; shift += 8) {
        vint gap = (a >> shift & 255) - (b >> shift & 255);
        sum += choose_int(gap < 0, -gap, gap);
    }
    return sum;
#endif
}
