#include "model/predict/gpu/coefficients.h"

const rc_coefficient rc_gpu_coefficients[RC_GPU_COEFFICIENT_COUNT] = {
    [RC_GPU_RATE_OVERLAP] = {.name = "rate_overlap", .fallback = 4.5, .low = 1.5, .high = 20},
    [RC_GPU_LATENCY_OVERLAP] = {.name = "latency_overlap", .fallback = 2.4, .low = 1, .high = 12},
    [RC_GPU_ISSUE_SCALE] = {.name = "issue_scale", .fallback = 1.1, .low = 0.3, .high = 4},
    [RC_GPU_CHAIN_SCALE] = {.name = "chain_scale", .fallback = 0.9, .low = 0.3, .high = 4},
    [RC_GPU_BLOCK_CYCLES] = {.name = "block_cycles", .fallback = 450, .low = 50, .high = 4500},
    [RC_GPU_FILL_PASSES] = {.name = "fill_passes", .fallback = 0.25, .low = 0.02, .high = 2},
    [RC_GPU_L1_SHARE] = {.name = "l1_share", .fallback = 1.2, .low = 0.2, .high = 3},
    [RC_GPU_L2_SHARE] = {.name = "l2_share", .fallback = 0.75, .low = 0.2, .high = 2},
    [RC_GPU_BURST_SHARE] = {.name = "burst_share", .fallback = 0.4, .low = 0.05, .high = 1},
    [RC_GPU_L2_SCALE] = {.name = "l2_scale", .fallback = 1, .low = 0.3, .high = 4},
    [RC_GPU_PARTIAL_STORE] = {.name = "partial_store", .fallback = 0.45, .low = 0.1, .high = 1},
    [RC_GPU_ATOMIC_SCALE] = {.name = "atomic_scale", .fallback = 1, .low = 0.3, .high = 4},
};
