/* What one GPU copies when it takes a share of each loop: its slices, shared inputs, and halos. */
#ifndef RC_ADVISE_SLICES_H
#define RC_ADVISE_SLICES_H

#include "model/profile/profile.h"
#include "model/workload/workload.h"

typedef struct {
    double call_s; /**< Copies on the way in and out, spread over the calls that the data stays. */
    double call_bytes;
    double held_bytes;
    double *exchange_s; /**< By region id: before each run, for what the other side has written. */
} rc_slice_traffic;

rc_slice_traffic rc_slice_traffic_of(rc_arena *arena, const rc_workload *workload,
                                     const rc_profiled_device *gpu, double share, bool pinned,
                                     double calls);

/** By region id: why a kernel cannot be split at these sizes, or NULL; NULL for serial code too. */
const char *const *rc_split_obstacles(rc_arena *arena, const rc_workload *workload);

#endif
