/* Repeats x = STEP on a TYPE, UNROLL times a round. STEP may use the operands a and b, which come
 * from `size` and `stride` so that the compiler cannot fold them; a REAL one as the bits of a float.
 *
 * A grid of one block runs one chain on one thread, for the latency. Larger grids run CHAINS
 * independent ones on every thread, for the rate. */

#if !REAL
#define OPERAND(word) (word)
#elif defined(__CUDACC__)
#define OPERAND(word) __uint_as_float(word)
#else
#define OPERAND(word) as_float(word)
#endif

KERNEL repeat_step(ARGUMENTS(u32, TYPE))
{
    const TYPE a = (TYPE)OPERAND(size);
    const TYPE b = (TYPE)OPERAND(stride);
    if (BLOCKS == 1) {
        if (THREAD > 0)
            return;
        TYPE x = (TYPE)(1 + in[THREAD] % 2);
        for (u32 round = 0; round < rounds; round++) {
#pragma unroll
            for (int i = 0; i < UNROLL; i++)
                x = STEP;
        }
        out[0] = x;
        return;
    }

    TYPE chains[CHAINS];
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
        chains[c] = (TYPE)(2 + c + THREAD % 4);
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
#pragma unroll
            for (int c = 0; c < CHAINS; c++) {
                const TYPE x = chains[c];
                chains[c] = STEP;
            }
        }
    }
    TYPE sum = chains[0];
#pragma unroll
    for (int c = 1; c < CHAINS; c++)
        sum += chains[c];
    out[ITEM] = sum;
}
