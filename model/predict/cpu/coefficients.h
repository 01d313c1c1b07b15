/* The CPU model's coefficients. docs/model-cpu.md says where each one enters. */
#ifndef RC_PREDICT_CPU_COEFFICIENTS_H
#define RC_PREDICT_CPU_COEFFICIENTS_H

#include "model/predict/coefficients.h"

typedef enum {
    RC_CPU_ISSUE_SCALE,     /**< Real code's time per instruction, over the microbenchmark's. */
    RC_CPU_STREAM_SCALE,    /**< Likewise per streamed byte. */
    RC_CPU_SCATTER_SCALE,   /**< Likewise per random access. */
    RC_CPU_BRANCH_SCALE,    /**< Likewise per mispredicted branch. */
    RC_CPU_FORK_SCALE,      /**< Likewise per parallel region. */
    RC_CPU_CORE_OVERLAP,    /**< The norm that combines ports and dependency chains. */
    RC_CPU_MEMORY_OVERLAP,  /**< The norm that combines the core and its data traffic. */
    RC_CPU_WINDOW_SCALE,    /**< Likewise for how far a core looks past a stalled chain. */
    RC_CPU_PARALLEL_MISSES, /**< Misses in flight that no prefetcher foresaw. */
    RC_CPU_COEFFICIENT_COUNT,
} rc_cpu_coefficient;

extern const rc_coefficient rc_cpu_coefficients[RC_CPU_COEFFICIENT_COUNT];

#endif
