/* Scalar kernels for any processor. */
#include "microbench/cpu/kernels/kernels.h"
#include "microbench/cpu/kernels/scalar.inc"

const rc_kernel_set rc_kernels_portable = RC_KERNEL_SET(0, false);
