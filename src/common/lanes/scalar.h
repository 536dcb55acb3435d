/* The primitives of lanes.h for one lane, on a CPU or a GPU. vector.h describes them. */
#pragma once

typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;

KERNEL vint lane_index(void)
{
    return 0;
}

KERNEL vfloat to_float(vint value)
{
    return (float)value;
}

KERNEL vint to_int(vfloat value)
{
    return (int32_t)value;
}

KERNEL vfloat from_bits(vint bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

KERNEL vint to_bits(vfloat value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL vfloat choose(vint mask, vfloat yes, vfloat no)
{
    return mask ? yes : no;
}

KERNEL vint choose_int(vint mask, vint yes, vint no)
{
    return mask ? yes : no;
}

#define any any_lane /* CUDA has an any() of its own, which a bool would pick */

KERNEL bool any(vint mask)
{
    return mask != 0;
}

KERNEL float lane_sum(vfloat value)
{
    return value;
}

KERNEL vfloat shuffle(vfloat value, vint lane)
{
    (void)lane;
    return value;
}

KERNEL vfloat minimum(vfloat a, vfloat b)
{
    return a < b ? a : b;
}

KERNEL vfloat maximum(vfloat a, vfloat b)
{
    return a > b ? a : b;
}

KERNEL vfloat absolute(vfloat value)
{
    return fabsf(value);
}

KERNEL vfloat root(vfloat value)
{
    return sqrtf(value);
}

KERNEL vfloat inverse_root(vfloat value)
{
    return 1.0F / sqrtf(value);
}

KERNEL vfloat load(const float *from)
{
    return *from;
}

KERNEL void store(float *to, vfloat value)
{
    *to = value;
}

KERNEL vint load_int(const int32_t *from)
{
    return *from;
}

KERNEL void store_int(int32_t *to, vint value)
{
    *to = value;
}

KERNEL vint load_pairs(const int16_t *from)
{
    return *from;
}

KERNEL void store_pairs(int16_t *to, vint value)
{
    *to = (int16_t)value;
}

KERNEL vint load_bytes(const uint8_t *from)
{
    return *from;
}

KERNEL void store_bytes(uint8_t *to, vint value)
{
    *to = (uint8_t)value;
}

KERNEL vfloat gather(const float *table, vint index)
{
    return table[index];
}

KERNEL vint gather_bytes(const void *table, vint offset)
{
    int32_t value;
    memcpy(&value, (const char *)table + offset, sizeof value);
    return value;
}

KERNEL void prefetch(const void *address)
{
    (void)address;
}

KERNEL void prefetch_bytes(const void *table, vint offset)
{
    (void)table, (void)offset;
}

KERNEL vint byte_distance(vint a, vint b)
{
#ifdef __CUDA_ARCH__
    return (vint)__vsadu4(a & 0xffffff, b & 0xffffff);
#else
    return abs((a & 255) - (b & 255)) + abs((a >> 8 & 255) - (b >> 8 & 255)) +
           abs((a >> 16 & 255) - (b >> 16 & 255));
#endif
}
