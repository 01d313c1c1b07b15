/* Kernels for NEON, which every 64-bit Arm processor has. */
#include "microbench/cpu/kernels/kernels.h"

#if defined(__aarch64__)
#include <arm_neon.h>

/* The only non-temporal store takes a pair of registers, so it gets the vector's halves. */
static inline void store_non_temporal(float64x2_t *address, float64x2_t value)
{
    __asm__ volatile("stnp %d1, %d2, %0"
                     : "=Q"(*address)
                     : "w"(vget_low_f64(value)), "w"(vget_high_f64(value)));
}

typedef float32x4_t vector_f32;
typedef float64x2_t vector_f64;
#define multiply_add_f32(a, b, c) vfmaq_f32((c), (a), (b))
#define multiply_add_f64(a, b, c) vfmaq_f64((c), (a), (b))
#define square_root_f32 vsqrtq_f32
#define square_root_f64 vsqrtq_f64
#define finish_stores() __asm__ volatile("dmb ishst" : : : "memory")
#define CHAINS 24
#include "microbench/cpu/kernels/loops.inc"

const rc_kernel_set rc_kernels_neon = RC_KERNEL_SET(128, true);
#endif
