/* Kernels for AVX-512. */
#include "microbench/cpu/kernels/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

typedef __m512 vector_f32;
typedef __m512d vector_f64;
#define multiply_add_f32 _mm512_fmadd_ps
#define multiply_add_f64 _mm512_fmadd_pd
#define square_root_f32 _mm512_sqrt_ps
#define square_root_f64 _mm512_sqrt_pd
#define store_non_temporal(address, value) _mm512_stream_pd((double *)(address), (value))
#define finish_stores _mm_sfence
#define CHAINS 16
#include "microbench/cpu/kernels/loops.inc"

const rc_kernel_set rc_kernels_avx512 = RC_KERNEL_SET(512, true);
#endif
