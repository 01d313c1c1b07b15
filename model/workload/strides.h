/* Finds each access's stride in each loop around it, by evaluating neighbouring iterations. */
#ifndef RC_WORKLOAD_STRIDES_H
#define RC_WORKLOAD_STRIDES_H

#include "model/workload/lanes.h"

/** Sets the strides, origin and irregularity of `accesses`, by access id, from the state in
 * `start`. For an irregular access, `jump_bytes` gets the usual distance between neighbouring
 * iterations. */
void rc_strides_probe(const rc_lanes *start, const rc_region *region, rc_access_stats *accesses,
                      double *jump_bytes);

#endif
