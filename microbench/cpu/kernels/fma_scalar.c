/* Scalar kernels with fused multiply-adds, which the x86-64 baseline lacks. */
#include "microbench/cpu/kernels/kernels.h"

#if defined(__x86_64__)
#include "microbench/cpu/kernels/scalar.inc"

const rc_kernel_set rc_kernels_fma_scalar = RC_KERNEL_SET(0, false);
#endif
