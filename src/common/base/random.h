/* Seeded random numbers, from the SplitMix64 generator. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

/* A sequence of its own for each piece of work, so that the order of the work does not matter. */
static inline Random random_keyed(uint64_t seed, uint64_t key)
{
    Random random = {seed};
    random.state = random_bits(&random) ^ key;
    random.state = random_bits(&random);
    return random;
}

/* Uniform in [low, high). */
static inline double random_between(Random *random, double low, double high)
{
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform in 0 .. count - 1. */
static inline int random_below(Random *random, int count)
{
    return (int)((random_bits(random) >> 32) * (uint64_t)count >> 32);
}
