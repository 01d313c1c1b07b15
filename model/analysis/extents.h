/* The extents of arrays that the source declares as bare pointers. */
#ifndef RC_ANALYSIS_EXTENTS_H
#define RC_ANALYSIS_EXTENTS_H

#include "model/descriptor/program.h"

/** Fills each NULL in an array's `shape` with its largest subscript plus one, in the sizes, and
 *  adds that to the assumptions. The descriptor need not be finished.
 *  @return RC_EINVAL, with the line and the annotation that would settle it, where a subscript has
 *          no bound that can be seen. */
rc_status rc_extents_infer(rc_descriptor *descriptor, rc_error *err);

#endif
