/* Pinned threads that start a job at the same moment. */
#ifndef RC_MICROBENCH_TEAM_H
#define RC_MICROBENCH_TEAM_H

#include "device/topology.h"

typedef struct rc_team rc_team;

/** One thread's part of a job. @return Whether its result was right. */
typedef bool (*rc_team_job)(void *context, int thread);

typedef struct {
    bool correct;
    double wall_s; /**< From the first thread's start to the last one's end. */
    /** The time that the same total work would take if fast threads took over from slow ones. */
    double balanced_s;
} rc_team_timing;

/** Makes a team of `topology->threads`, with thread i on `topology->cpus[i]`. The caller becomes
 *  thread 0 until it destroys the team, and only it may use the team. Borrows the topology. */
rc_status rc_team_create(const rc_topology *topology, rc_team **out, rc_error *err);
void rc_team_destroy(rc_team *team);

/** Whether the system let every thread be pinned. */
bool rc_team_is_pinned(const rc_team *team);

/** Gives the caller back the affinity that it came with, for threads that it starts to inherit. */
void rc_team_unpin_caller(const rc_team *team);

/** Runs `job` on the first `threads` threads; the others sleep. */
rc_team_timing rc_team_run(rc_team *team, int threads, rc_team_job job, void *context);

#endif
