/* The timed loops, built once per instruction set and chosen at run time. */
#ifndef RC_MICROBENCH_KERNELS_H
#define RC_MICROBENCH_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

#include "roofcast/status.h"

/** What one step of an arithmetic chain does to its value x. */
typedef enum {
    RC_STEP_FMA,    /**< x + x * RC_GROWTH, fused where the instruction set can. */
    RC_STEP_ADD,    /**< x + RC_OFFSET */
    RC_STEP_MUL,    /**< x * (1 + RC_GROWTH) */
    RC_STEP_DIVIDE, /**< RC_NUMERATOR / x + RC_OFFSET */
    RC_STEP_SQRT,   /**< sqrt(x) + RC_OFFSET */
    RC_STEP_COUNT,
} rc_step;

/* The quotients and roots have full mantissas, since short ones take a fast path. */
#define RC_GROWTH 0x1p-12
#define RC_OFFSET 0.625
#define RC_NUMERATOR 1.3

/** Starts chain i at 1 + i in every lane, and takes each through `steps` steps. There is one chain
 *  if `dependent`, and otherwise the kernel set's `chains`. @return The sum of one lane of each. */
typedef double (*rc_arithmetic_kernel)(rc_step step, bool dependent, size_t steps);

/** Loops over arrays of doubles. Those that write do so to `a`. */
typedef enum {
    RC_STREAM_READ,     /**< Loads all of a, and sums the first value of each block. */
    RC_STREAM_WRITE,    /**< a = 1 */
    RC_STREAM_COPY,     /**< a = b */
    RC_STREAM_TRIAD,    /**< a = 2 * b - c */
    RC_STREAM_UPDATE,   /**< a = 2 - a */
    RC_STREAM_WRITE_NT, /**< These three store past the caches. */
    RC_STREAM_COPY_NT,
    RC_STREAM_TRIAD_NT,
    RC_STREAM_COUNT,
} rc_stream;

enum {
    RC_STREAM_BLOCK = 128, /**< Doubles. Arrays hold whole blocks and are aligned to 64 bytes. */
};

typedef struct {
    double *a;
    const double *b, *c;
    size_t count;
} rc_stream_arrays;

/** Makes `passes` passes. @return The sum over all passes for RC_STREAM_READ, and otherwise 0. */
typedef double (*rc_stream_kernel)(rc_stream stream, const rc_stream_arrays *arrays, size_t passes);

typedef struct {
    int vector_bits; /**< 0 for scalar code. */
    int chains;
    bool has_non_temporal;
    rc_arithmetic_kernel arithmetic_f32, arithmetic_f64;
    rc_stream_kernel stream;
} rc_kernel_set;

extern const rc_kernel_set rc_kernels_portable, rc_kernels_neon, rc_kernels_sse2,
    rc_kernels_fma_scalar, rc_kernels_fma_128, rc_kernels_avx2, rc_kernels_avx512;

/** An instruction set: its kernels for each width, from scalar to the widest. */
typedef struct {
    const char *name;
    const rc_kernel_set *widths[4];
    int width_count;
} rc_isa;

/** The instruction sets that this processor runs, from the portable one to the best; then NULL. */
const rc_isa *rc_isa_get(int index);

/** The instruction set of that name, or the best for NULL.
 *  @return RC_EINVAL, listing the choices, if this processor does not run it. */
rc_status rc_isa_choose(const char *name, const rc_isa **out, rc_error *err);

/** What an rc_arithmetic_kernel must return, worked out in plain double precision. */
double rc_step_reference(rc_step step, int chains, size_t steps);

#endif
