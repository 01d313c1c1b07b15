/* Starting MPI jobs, and noticing that this process is part of one. */
#ifndef RC_DEVICE_LAUNCHER_H
#define RC_DEVICE_LAUNCHER_H

#include "roofcast/mpi.h"

/** The ranks of the job that started this process; 1 if none did. */
int rc_launched_ranks(void);

/** Runs `argv` on the ranks that `launch`, which may be NULL, describes. In a process that is
 * itself a rank, it runs it once, in that rank's place.
 *  @param[out] output The job's standard output; release it with g_free. */
rc_status rc_launch_ranks(const rc_mpi_launch *launch, const char *const *argv, char **output,
                          rc_error *err);

static inline int rc_launch_rank_count(const rc_mpi_launch *launch)
{
    if (rc_launched_ranks() > 1)
        return rc_launched_ranks();
    return launch && launch->ranks > 0 ? launch->ranks : 2;
}

#endif
