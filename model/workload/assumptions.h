/* Puts into words what the analysis assumed on the user's behalf. */
#ifndef RC_WORKLOAD_ASSUMPTIONS_H
#define RC_WORKLOAD_ASSUMPTIONS_H

#include "model/workload/workload.h"

void rc_workload_list_assumptions(rc_workload *workload);

/** Adds `text` to a list of strings unless it is there already. */
void rc_assumptions_add(GPtrArray *assumptions, const char *text);

#endif
