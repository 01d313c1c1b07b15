/* Exact execution counts for the blocks whose control depends on the sizes alone. */
#ifndef RC_WORKLOAD_TALLY_H
#define RC_WORKLOAD_TALLY_H

#include "model/workload/lanes.h"

/** Sets `executions`, by block id, for the region's counted blocks. `lanes` has one lane, holding
 *  the state at the region's start. Past `budget` steps, the rest is estimated. */
void rc_tally_region(rc_lanes *lanes, const rc_region *region, double budget, double *executions);

#endif
