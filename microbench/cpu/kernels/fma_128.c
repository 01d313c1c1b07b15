/* Kernels for 128-bit vectors with fused multiply-adds. */
#include "microbench/cpu/kernels/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

typedef __m128 vector_f32;
typedef __m128d vector_f64;
#define multiply_add_f32 _mm_fmadd_ps
#define multiply_add_f64 _mm_fmadd_pd
#define square_root_f32 _mm_sqrt_ps
#define square_root_f64 _mm_sqrt_pd
#define store_non_temporal(address, value) _mm_stream_pd((double *)(address), (value))
#define finish_stores _mm_sfence
#define CHAINS 12
#include "microbench/cpu/kernels/loops.inc"

const rc_kernel_set rc_kernels_fma_128 = RC_KERNEL_SET(128, true);
#endif
