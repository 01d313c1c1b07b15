/* The process that stands between a caller and its child, so that the child cannot outlive it. */
#ifndef RC_SUPPORT_CHILD_GUARD_H
#define RC_SUPPORT_CHILD_GUARD_H

#include <sys/types.h>

/** The pipes out of a guard and its worker, numbered as their descriptors are there. */
enum {
    RC_PIPE_OUTPUT = 1,
    RC_PIPE_ERRORS,
    RC_PIPE_MESSAGES,
    RC_PIPE_ENDING, /**< Carries one rc_ending. */
    RC_PIPE_COUNT,
};

typedef struct {
    int wait_status;
    double wall_s;
} rc_ending;

/** Forks a guard, which forks a worker to run `work`. Once the worker ends, the caller dies or the
 *  guard gets SIGTERM, the guard kills the worker's process group, reports and exits.
 *  @param scratch_folder Removed if the worker had to be killed; may be NULL.
 *  @param[out] pipes The ends to read, which do not block; element 0 is -1.
 *  @return The guard's process id, or -1 with errno set. */
pid_t rc_guard_start(void (*work)(const void *context), const void *context,
                     const char *scratch_folder, int pipes[RC_PIPE_COUNT]);

#endif
