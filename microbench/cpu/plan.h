/* How much to measure on a given machine: thread counts, working sets and time. */
#ifndef RC_MICROBENCH_PLAN_H
#define RC_MICROBENCH_PLAN_H

#include "microbench/cpu/trial.h"

/** The effort to spend, whatever the machine. */
typedef struct {
    rc_schedule schedule;
    bool detailed; /**< More sizes, mixes and thread counts. */
    /** Bounds on a working set that is meant to lie in memory: in all, and for each thread. */
    double min_memory_bytes, max_thread_bytes;
} rc_effort;

extern const rc_effort rc_effort_quick, rc_effort_full;

enum {
    RC_PLAN_MAX_COUNTS = 24,
    RC_PLAN_MAX_SIZES = 96,
};

typedef struct {
    int threads;
    double memory_bytes; /**< The largest working set, over all these threads. */
    double cache_bytes;  /**< What all caches in their reach could hold together. */
    bool whole_curve;    /**< Measure every working set, not only the largest. */
} rc_plan_count;

typedef struct {
    /** Ascending from 1 to all threads: the powers of two, and one thread per core. */
    rc_plan_count counts[RC_PLAN_MAX_COUNTS];
    int count;
    bool short_of_memory; /**< Memory forced some largest working set close to the caches' size. */
} rc_plan;

/** Keeps all buffers together within half of the memory that is available. */
rc_plan rc_plan_make(const rc_topology *topology, const rc_effort *effort);

/** The buffer that one thread needs for its share at every thread count. */
double rc_plan_thread_bytes(const rc_plan *plan, int thread);

/** The working sets of a curve, in total bytes, ending with `memory_bytes`. Within the caches they
 *  grow by `octaves` at a time: 0.5, 1 or 2. @return Their number. */
int rc_plan_sizes(const rc_plan_count *count, double octaves, double sizes[RC_PLAN_MAX_SIZES]);

#endif
