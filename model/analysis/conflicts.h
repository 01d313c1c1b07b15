/* Whether two iterations of a loop can touch the same array element. */
#ifndef RC_ANALYSIS_CONFLICTS_H
#define RC_ANALYSIS_CONFLICTS_H

#include "model/analysis/symbolic/trace.h"

/** Two accesses, one of them a write; NULL where there is none. */
typedef struct {
    const rc_traced_access *earlier, *later;
} rc_conflict;

/** The first pair that is not proved to differ, among the accesses to `array` of an earlier and a
 *  later iteration. Both lists hold rc_traced_access *. The proofs may add to `provisos`, unless
 *  that is NULL. */
rc_conflict rc_conflict_find(rc_tracer *trace, const rc_variable *array, const GPtrArray *earlier,
                             const GPtrArray *later, GPtrArray *provisos);

#endif
