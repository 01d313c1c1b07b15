/* The GPU model's coefficients. docs/model-gpu.md says where each one enters. */
#ifndef RC_PREDICT_GPU_COEFFICIENTS_H
#define RC_PREDICT_GPU_COEFFICIENTS_H

#include "model/predict/coefficients.h"

typedef enum {
    RC_GPU_RATE_OVERLAP,    /**< The norm that combines the throughput limits. */
    RC_GPU_LATENCY_OVERLAP, /**< The norm that combines them with the dependency chains. */
    RC_GPU_ISSUE_SCALE,     /**< Real code's time per instruction, over the ideal. */
    RC_GPU_CHAIN_SCALE,     /**< Likewise per step of a dependency chain. */
    RC_GPU_BLOCK_CYCLES,    /**< A block's start and end, during which its slot does no work. */
    RC_GPU_FILL_PASSES,     /**< L1 passes per scattered sector that misses. */
    RC_GPU_L1_SHARE,        /**< The part of L1 that holds data for reuse. */
    RC_GPU_L2_SHARE,        /**< Likewise of the usable L2. */
    RC_GPU_BURST_SHARE,     /**< See rc_cache::burst_share. */
    RC_GPU_L2_SCALE,        /**< Real code's time per L2 access, over the microbenchmark's. */
    RC_GPU_PARTIAL_STORE,   /**< A partly written sector's cost, in scattered stores. */
    RC_GPU_ATOMIC_SCALE,    /**< Real code's time per atomic, over the microbenchmark's. */
    RC_GPU_COEFFICIENT_COUNT,
} rc_gpu_coefficient;

extern const rc_coefficient rc_gpu_coefficients[RC_GPU_COEFFICIENT_COUNT];

#endif
