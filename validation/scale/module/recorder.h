/* The marker library's state: a tree of regions that all threads share, and each thread's tallies.
 * It is global because the marks are: they lie anywhere in the user's program. */
#ifndef RC_SCALE_RECORDER_H
#define RC_SCALE_RECORDER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#include "validation/scale/tally.h"

typedef struct rc_mark rc_mark;
struct rc_mark {
    rc_mark *parent;  /**< NULL for the root. */
    const char *name; /**< NULL for an OpenMP region, which has an `address`. */
    const void *address;
    size_t index;
    _Atomic(rc_mark *) first_child;
    rc_mark *next_sibling;
    atomic_bool shared; /**< A thread other than the first has been here. */
};

typedef struct {
    rc_tally tally;
    const rc_mark *mark;
    unsigned level;        /**< Each sample stands for 2^level visits. */
    uint64_t next_sampled; /**< The number of the next visit to keep. */
    float samples_ns[RC_TALLY_SAMPLES];
} rc_account;

typedef struct {
    rc_mark *mark; /**< NULL for a visit beyond the limits. */
    uint64_t start_ns;
    uint64_t waited_before_ns;
    bool leads; /**< This thread leads an OpenMP team here. */
} rc_frame;

enum {
    RC_RECENT_MARKS = 256
};

typedef struct {
    size_t number; /**< 0 for the thread that loaded the library. */
    bool in_use;
    size_t depth; /**< May exceed the frames, whose excess is dropped. */
    rc_frame frames[RC_TALLY_MAX_DEPTH];
    uint64_t waited_ns;
    uint64_t waiting_since_ns; /**< 0 while it works. */
    rc_mark *recent[RC_RECENT_MARKS];
    rc_account *accounts[RC_TALLY_MAX_REGIONS + 1];
} rc_recorder;

static inline uint64_t rc_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/** The calling thread's recorder; NULL outside a sweep, or past the limit on threads. */
rc_recorder *rc_recorder_get(void);

/** The region of this name or address within the one that is open; NULL past the limits. */
rc_mark *rc_recorder_find(rc_recorder *recorder, const char *name, const void *address);

void rc_recorder_enter(rc_recorder *recorder, rc_mark *mark, bool leads);
void rc_recorder_leave(rc_recorder *recorder);

/** Time spent waiting is not useful time, in any region that is open. */
void rc_recorder_set_waiting(rc_recorder *recorder, bool waiting);

/** Writes the tallies of all `recorders` to a new file in `folder`. */
void rc_recorders_save(const char *folder, rc_recorder *const *recorders, size_t count,
                       rc_tally_header header);

#endif
