/* A region's time and load balance in one run, from what each of its workers spent there. */
#ifndef RC_SCALE_VISITS_H
#define RC_SCALE_VISITS_H

#include "validation/scale/sweep.h"
#include "validation/scale/tally.h"

typedef struct {
    double start_s, stop_s;
    double worker; /**< Any number that tells workers apart. */
} rc_stay;

/** Intervals that overlap make up one visit. Reorders them; `count` is 1 or more. */
void rc_visits_from_intervals(rc_arena *arena, rc_stay *intervals, size_t count,
                              rc_region_sample *out);

typedef struct {
    uint64_t rank;
    int process;
    rc_tally tally;
    const float *samples_ns;
} rc_worker_tally;

/** Where all workers came equally often, the k-th time of each makes up one visit; otherwise all
 *  their work counts as one. Reorders them; `count` is 1 or more. */
void rc_visits_from_tallies(rc_arena *arena, rc_worker_tally *workers, size_t count,
                            rc_region_sample *out);

#endif
