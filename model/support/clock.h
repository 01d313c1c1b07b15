/* The host's clock, for timing. */
#ifndef RC_SUPPORT_CLOCK_H
#define RC_SUPPORT_CLOCK_H

#include <time.h>

/** Seconds since an arbitrary moment, to the nanosecond; never steps. */
static inline double rc_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
