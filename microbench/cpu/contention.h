/* How much of the measured CPUs' time went to other work. */
#ifndef RC_MICROBENCH_CONTENTION_H
#define RC_MICROBENCH_CONTENTION_H

#include "device/topology.h"

/** Running totals, summed over the CPUs that the team occupies. */
typedef struct {
    double total_s;
    double busy_s;   /**< Spent on any process. */
    double stolen_s; /**< Given by the hypervisor to other virtual machines. */
    double own_s;    /**< Spent on this process. */
} rc_cpu_usage;

rc_cpu_usage rc_cpu_usage_read(const rc_topology *topology);

/** The same from the text of /proc/stat, with `own_s` left at 0. */
rc_cpu_usage rc_cpu_usage_parse(const rc_topology *topology, const char *text);

/** The share of the time between two readings that went to others, in [0, 1]. */
double rc_cpu_usage_foreign_share(rc_cpu_usage before, rc_cpu_usage after);

#endif
