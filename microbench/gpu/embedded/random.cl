/* Accesses at random places. */

/* Four a round, among `size` + 1 words, which is a power of two. */
KERNEL random_read_4B(ARGUMENTS(u32, u32))
{
    u32 count = hash(seed) + ITEM, step = BLOCKS * BLOCK_THREADS, sum = 0;
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 4; i++, count += step)
            sum += in[hash(count) & size];
    }
    sink[ITEM] = sum;
}

KERNEL random_write_4B(ARGUMENTS(u32, u32))
{
    u32 count = hash(seed) + ITEM, step = BLOCKS * BLOCK_THREADS, last = 0;
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 4; i++, count += step) {
            last = hash(count) & size;
            out[last] = FILLED;
        }
    }
    sink[ITEM] = last;
}

/* Links hold addresses in CUDA, which saves an addition per load. An OpenCL buffer may move
 * between launches, so there they hold offsets. */
#ifdef __CUDACC__
#define FOLLOW(buffer, link) __ldca((const u64 *)(link))
#define LINK(buffer, line) (u64)(buffer + (size_t)(line) * LINK_WORDS)
#else
#define FOLLOW(buffer, link) buffer[link]
#define LINK(buffer, line) ((u64)(line) * LINK_WORDS)
#endif
#define LINK_WORDS (LINK_BYTES / 8)

/* Joins `size` lines into one shuffled cycle. `stride` + 1 is a power of two, at least `size`. A
 * congruential generator with a multiplier of 1 modulo 4 and an odd increment visits every value
 * below it (Hull and Dobell, 1962), and skipping those out of range keeps the cycle whole. */
KERNEL link_lines(ARGUMENTS(u64, u64))
{
    if (ITEM >= size)
        return;
    u32 next = ITEM;
    do
        next = (next * 0x2c9277b5u + 0x3c6ef35fu) & stride;
    while (next >= size);
    out[(size_t)ITEM * LINK_WORDS] = LINK(out, next);
}

/* Follows a link a round, from the line in sink[0], and leaves the last line there. */
KERNEL chase(ARGUMENTS(u64, u64))
{
    u64 link = LINK(out, sink[0]);
    for (u32 round = 0; round < rounds; round++)
        link = FOLLOW(out, link);
    sink[0] = (u32)((link - LINK(out, 0)) / (LINK(out, 1) - LINK(out, 0)));
}
