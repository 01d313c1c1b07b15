/* Counter-based random numbers: element i of a stream needs no state and no earlier element. */
#ifndef RC_SUPPORT_RANDOM_H
#define RC_SUPPORT_RANDOM_H

#include <stdint.h>

/** 64 random bits, by the SplitMix64 finaliser (Steele, Lea and Flood, OOPSLA 2014). */
static inline uint64_t rc_random_bits(uint64_t stream, uint64_t index)
{
    uint64_t z = (index + 1) * 0x9e3779b97f4a7c15U + stream * 0xd1342543de82ef95U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/** Uniform in [0, 1). */
static inline double rc_random_unit(uint64_t stream, uint64_t index)
{
    return (double)(rc_random_bits(stream, index) >> 11) * 0x1p-53;
}

#endif
