/* Warp-wide accesses that stay within a multiprocessor, 16 a round. Lanes are `stride` elements
 * apart. `size` is 0: adding it hides from the compiler that every round loads the same. */

#define LANE (THREAD % WARP_THREADS)
#define LINE_BYTES 128

#define L1_LOADS(name, Type)                                                                       \
    KERNEL name(ARGUMENTS(Type, u32))                                                              \
    {                                                                                              \
        const u32 line = LINE_BYTES / sizeof(Type);                                                \
        const GLOBAL Type *at = in + LANE * stride;                                                \
        u32 sum = 0;                                                                               \
        for (u32 round = 0; round < rounds; round++) {                                             \
            _Pragma("unroll") for (int i = 0; i < 4; i++, at += size) {                            \
                u64 all = at[0] + at[line] + at[2 * line] + at[3 * line];                          \
                sum += (u32)all + (sizeof(Type) == 8 ? (u32)(all >> 32) << 16 : 0);                \
            }                                                                                      \
        }                                                                                          \
        sink[ITEM] = sum;                                                                          \
    }

L1_LOADS(l1_1B, u8)
L1_LOADS(l1_4B, u32)
L1_LOADS(l1_8B, u64)

#define SHARED_WORDS (WARP_THREADS * MAX_SHARED_STRIDE + 128)

KERNEL shared_4B(ARGUMENTS(u32, u32))
{
    SHARED u32 words[SHARED_WORDS];
    for (u32 i = THREAD; i < SHARED_WORDS; i += BLOCK_THREADS)
        words[i] = in[i];
    BARRIER();

    const IN_SHARED u32 *at = words + LANE * stride;
    u32 sum = 0;
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 4; i++, at += size)
            sum += at[0] + at[32] + at[64] + at[96];
    }
    sink[ITEM] = sum;
}

/* One thread follows 16 links a round through shared memory, each the offset in bytes of the next.
 * `size` + 1 words form the ring, a power of two. */
KERNEL shared_chase(ARGUMENTS(u32, u32))
{
    SHARED u32 links[SHARED_WORDS];
    for (u32 i = 0; i <= size; i++)
        links[i] = 4 * ((i + 1) & size);

    u32 link = 0;
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 16; i++)
            link = *(IN_SHARED u32 *)((IN_SHARED u8 *)links + link);
    }
    sink[0] = link / 4;
}

/* OpenCL 1.2 has no shuffle of its own. */
#ifdef HAS_PTX
KERNEL shuffle_4B(ARGUMENTS(u32, u32))
{
    u32 x[4], sum = 0;
    for (int i = 0; i < 4; i++)
        x[i] = in[THREAD + i];
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 16; i++) {
            asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+r"(x[i % 4]));
            sum += x[i % 4];
        }
    }
    sink[ITEM] = sum;
}
#endif
