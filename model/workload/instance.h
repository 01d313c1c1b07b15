/* Analyses one run of a region. */
#ifndef RC_WORKLOAD_INSTANCE_H
#define RC_WORKLOAD_INSTANCE_H

#include "model/workload/lanes.h"

/** Fills an instance of `region` from the state in `start`, which has one lane.
 *  `effort`, at most 1, scales the work spent on sampling. */
rc_status rc_instance_analyse(rc_workload *workload, const rc_region *region, const rc_lanes *start,
                              double effort, rc_instance **out, rc_error *err);

/** RC_OK, or the lanes' fault as an error at its source line. */
rc_status rc_lanes_report(const rc_lanes *lanes, rc_error *err);

/** Likewise for a kernel at the counts depth; `instance` has its graph and region set. */
rc_status rc_instance_from_counts(rc_arena *arena, const rc_lanes *start, rc_instance *instance,
                                  rc_error *err);

#endif
