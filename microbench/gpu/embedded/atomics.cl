/* Atomic additions of 1 to a TYPE, one a round, at random among `size` + 1 counters, which is a
 * power of two. The first `stride` threads of each block take part. */

#if defined(__CUDACC__)
#define ADD_ONE(counter) atomicAdd(counter, (TYPE)1)
#elif !defined(BITS)
#define ADD_ONE(counter) atomic_add(counter, 1)
#else
/* OpenCL 1.2 adds reals by swapping their BITS until no other thread came between. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#define ADD_ONE(counter) add_by_swapping((volatile GLOBAL BITS *)(counter))
FUNCTION void add_by_swapping(volatile GLOBAL BITS *counter)
{
    union {
        TYPE real;
        BITS bits;
    } sum;
    BITS expected, seen = *counter;
    do {
        sum.bits = expected = seen;
        sum.real += 1;
        seen = SWAP(counter, expected, sum.bits);
    } while (seen != expected);
}
#endif

KERNEL add_atomically(ARGUMENTS(TYPE, TYPE))
{
    if (THREAD >= stride)
        return;
    u32 count = hash(seed) + ITEM;
    for (u32 round = 0; round < rounds; round++, count += BLOCKS * BLOCK_THREADS)
        ADD_ONE(out + (hash(count) & size));
}
