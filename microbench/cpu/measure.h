/* Measures the host's processors. */
#ifndef RC_MICROBENCH_CPU_MEASURE_H
#define RC_MICROBENCH_CPU_MEASURE_H

#include "microbench/cpu/kernels/kernels.h"
#include "microbench/cpu/plan.h"

/** Appends every row of the device "cpu", as docs/microbenchmarks.md lists them. The calling
 *  thread takes part, and gets its affinity back. `progress` may be NULL. */
rc_status rc_cpu_measure(const rc_topology *topology, const rc_effort *effort, const rc_isa *isa,
                         rc_progress_fn progress, void *context, rc_ceilings *ceilings,
                         rc_error *err);

#endif
