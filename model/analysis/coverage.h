/* Whether statements write every element of an array before they read it. */
#ifndef RC_ANALYSIS_COVERAGE_H
#define RC_ANALYSIS_COVERAGE_H

#include "model/analysis/symbolic/trace.h"

/** Whether `steps`, from the first on, certainly come to write the whole array, and until then read
 *  only elements that they have written. The array's earlier contents then do not matter. */
bool rc_overwrites(rc_tracer *trace, rc_traced_list steps, const rc_variable *array);

/** Whether every read in `steps` is of an element that they have certainly written before. */
bool rc_reads_own_writes(rc_tracer *trace, rc_traced_list steps, const rc_variable *array);

#endif
