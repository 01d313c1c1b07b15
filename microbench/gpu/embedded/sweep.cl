/* Each block streams through `size` tiles of TILE_BYTES, one a round, from a random start. */

/* A GPU's threads share a tile 16 bytes at a time, with four loads in flight each. Where threads
 * take turns on a core, a block is one thread, which loads whole cache lines. */
#if VECTOR_LANES > 1
typedef uint16 piece;
#else
typedef uint4 piece;
#endif

#define TILE_PIECES (TILE_BYTES / sizeof(piece))

#ifdef __CUDACC__
FUNCTION uint4 operator+(uint4 a, uint4 b)
{
    return make_uint4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
#endif

KERNEL sweep(ARGUMENTS(piece, u32))
{
    union {
        piece whole;
        u32 words[sizeof(piece) / 4];
    } sum;
    for (u32 i = 0; i < sizeof(piece) / 4; i++)
        sum.words[i] = 0;

    piece total = sum.whole;
    u32 tile = hash(BLOCK + hash(seed)) % size;
#pragma unroll 1
    for (u32 round = 0; round < rounds; round++) {
        const GLOBAL piece *at = in + (size_t)tile * TILE_PIECES + THREAD;
        for (u32 i = 0; i < TILE_PIECES / (4 * SWEEP_THREADS); i++, at += 4 * SWEEP_THREADS)
            total = total + (at[0] + at[SWEEP_THREADS]) +
                    (at[2 * SWEEP_THREADS] + at[3 * SWEEP_THREADS]);
        tile = tile + 1 == size ? 0 : tile + 1;
    }

    sum.whole = total;
    for (u32 i = 1; i < sizeof(piece) / 4; i++)
        sum.words[0] += sum.words[i];
    sink[BLOCK * SWEEP_THREADS + THREAD] = sum.words[0];
}
