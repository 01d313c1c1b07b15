#include "model/predict/cpu/coefficients.h"

const rc_coefficient rc_cpu_coefficients[RC_CPU_COEFFICIENT_COUNT] = {
    [RC_CPU_ISSUE_SCALE] = {"issue_scale", .fallback = 1.45, .low = 0.4, .high = 3},
    [RC_CPU_STREAM_SCALE] = {"stream_scale", .fallback = 1, .low = 0.4, .high = 3},
    [RC_CPU_SCATTER_SCALE] = {"scatter_scale", .fallback = 0.8, .low = 0.4, .high = 3},
    [RC_CPU_BRANCH_SCALE] = {"branch_scale", .fallback = 1.2, .low = 0.4, .high = 3},
    [RC_CPU_FORK_SCALE] = {"fork_scale", .fallback = 1, .low = 0.4, .high = 3},
    [RC_CPU_CORE_OVERLAP] = {"core_overlap", .fallback = 3, .low = 1, .high = 16},
    [RC_CPU_MEMORY_OVERLAP] = {"memory_overlap", .fallback = 1.8, .low = 1, .high = 16},
    [RC_CPU_WINDOW_SCALE] = {"window_scale", .fallback = 0.55, .low = 0.15, .high = 4},
    [RC_CPU_PARALLEL_MISSES] = {"parallel_misses", .fallback = 14, .low = 1, .high = 64},
};
