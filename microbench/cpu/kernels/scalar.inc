/* The loops of a kernel set in plain C, one value at a time. */
#include <math.h>

typedef float vector_f32;
typedef double vector_f64;
#if defined(FP_FAST_FMA) || defined(__FMA__) || defined(__aarch64__)
#define multiply_add_f32 fmaf
#define multiply_add_f64 fma
#else
#define multiply_add_f32(a, b, c) ((a) * (b) + (c))
#define multiply_add_f64 multiply_add_f32
#endif
#define square_root_f32 sqrtf
#define square_root_f64 sqrt
#define store_non_temporal(address, value) (*(address) = (value))
#define finish_stores RC_HIDE_MEMORY
#if defined(__x86_64__)
#define CHAINS 12
#else
#define CHAINS 24
#endif
#include "microbench/cpu/kernels/loops.inc"
