/* Walks the code between regions, to find the states in which each region starts. */
#ifndef RC_WORKLOAD_HOST_H
#define RC_WORKLOAD_HOST_H

#include "model/workload/lanes.h"

/** Adds the workload's instances, its copy, wait and communication steps, and the executions of the
 *  blocks between regions. */
rc_status rc_host_walk(rc_workload *workload, rc_error *err);

/** Adds copies to the workload's transfers. */
void rc_workload_add_transfer(rc_workload *workload, rc_shipment transfer);

#endif
