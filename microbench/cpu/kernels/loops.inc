/* The loops of a kernel set: arithmetic_f32, arithmetic_f64 and stream. The including file gives
 *
 *   vector_f32, vector_f64              a register of each precision
 *   square_root_f32, square_root_f64
 *   multiply_add_f32, multiply_add_f64  a * b + c; compilers do not always fuse it themselves
 *   store_non_temporal, finish_stores
 *   CHAINS                              enough to cover an operation's latency on every pipe, and
 *                                       few enough to stay in registers */
#include <string.h>

#include "microbench/cpu/kernels/opaque.h"

#define REAL float
#define TYPED(name) name##_f32
#include "microbench/cpu/kernels/arithmetic.inc"
#undef REAL
#undef TYPED

#define REAL double
#define TYPED(name) name##_f64
#include "microbench/cpu/kernels/arithmetic.inc" // NOLINT(readability-duplicate-include)
#undef REAL
#undef TYPED

enum {
    BLOCK_VECTORS = RC_STREAM_BLOCK * sizeof(double) / sizeof(vector_f64),
    UNROLL = 8,
};

/* Summing every load would measure the adders, so most are volatile and then dropped. */
static double read_array(const volatile vector_f64 *a, size_t count, size_t passes)
{
    vector_f64 sum = {0};
    for (size_t pass = 0; pass < passes; pass++)
        for (const volatile vector_f64 *block = a; block < a + count; block += BLOCK_VECTORS) {
            sum += block[0];
#pragma GCC unroll 128
            for (int i = 1; i < BLOCK_VECTORS; i++)
                (void)block[i];
        }
    double lane;
    memcpy(&lane, &sum, sizeof lane);
    return lane;
}

RC_SPECIALISED void write_array(rc_stream stream, bool non_temporal, const rc_stream_arrays *arrays,
                                size_t passes)
{
    const vector_f64 zero = {0};
    vector_f64 one = zero + 1, two = zero + 2;
    RC_HIDE_REAL(one);
    RC_HIDE_REAL(two);
    const rc_stream_arrays all = *arrays;
    for (size_t pass = 0; pass < passes; pass++) {
        vector_f64 *a = (vector_f64 *)all.a, *end = (vector_f64 *)(all.a + all.count);
        const vector_f64 *b = (const vector_f64 *)all.b, *c = (const vector_f64 *)all.c;
        for (; a < end; a += UNROLL, b += UNROLL, c += UNROLL) {
            RC_UNROLLED
            for (int i = 0; i < UNROLL; i++) {
                vector_f64 value = one;
                if (stream == RC_STREAM_COPY)
                    value = b[i];
                else if (stream == RC_STREAM_TRIAD)
                    value = two * b[i] - c[i];
                else if (stream == RC_STREAM_UPDATE)
                    value = two - a[i];
                if (non_temporal)
                    store_non_temporal(&a[i], value);
                else
                    a[i] = value;
                RC_HIDE_MEMORY();
            }
        }
    }
    if (non_temporal)
        finish_stores();
}

static double stream(rc_stream kind, const rc_stream_arrays *arrays, size_t passes)
{
    switch (kind) {
    case RC_STREAM_WRITE:
        write_array(RC_STREAM_WRITE, false, arrays, passes);
        return 0;
    case RC_STREAM_COPY:
        write_array(RC_STREAM_COPY, false, arrays, passes);
        return 0;
    case RC_STREAM_TRIAD:
        write_array(RC_STREAM_TRIAD, false, arrays, passes);
        return 0;
    case RC_STREAM_UPDATE:
        write_array(RC_STREAM_UPDATE, false, arrays, passes);
        return 0;
    case RC_STREAM_WRITE_NT:
        write_array(RC_STREAM_WRITE, true, arrays, passes);
        return 0;
    case RC_STREAM_COPY_NT:
        write_array(RC_STREAM_COPY, true, arrays, passes);
        return 0;
    case RC_STREAM_TRIAD_NT:
        write_array(RC_STREAM_TRIAD, true, arrays, passes);
        return 0;
    default:
        return read_array((const vector_f64 *)arrays->a,
                          arrays->count / RC_STREAM_BLOCK * BLOCK_VECTORS, passes);
    }
}

#define RC_KERNEL_SET(bits, non_temporal)                                                          \
    {.vector_bits = (bits),                                                                        \
     .chains = CHAINS,                                                                             \
     .has_non_temporal = (non_temporal),                                                           \
     .arithmetic_f32 = arithmetic_f32,                                                             \
     .arithmetic_f64 = arithmetic_f64,                                                             \
     .stream = stream}
