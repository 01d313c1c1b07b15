/* The microbenchmarks of a CUDA or OpenCL device and its link to the host. */
#ifndef RC_MICROBENCH_GPU_MEASURE_H
#define RC_MICROBENCH_GPU_MEASURE_H

#include <stdbool.h>

#include "model/profile/ceilings.h"

typedef struct {
    bool quick;              /**< Fewer sizes, and shorter runs. */
    rc_progress_fn progress; /**< May be NULL. */
    void *progress_context;
    double allowed_s; /**< Minor tests are left out from then on; 0 for the usual time. */
} rc_gpu_options;

/** Measures the device with this id, such as "cuda:0", in child processes, and appends its rows
 *  and its description. A test that fails, crashes or hangs leaves a row with the reason.
 *  @return RC_EINVAL if the id names no CUDA or OpenCL device; RC_EUNAVAILABLE if the device is
 *  missing, cannot be opened or cannot compile kernels. */
rc_status rc_gpu_measure(const char *id, const rc_gpu_options *options, rc_ceilings *ceilings,
                         rc_error *err);

#endif
