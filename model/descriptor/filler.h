/* Array contents with their formulas evaluated, ready to yield any element. */
#ifndef RC_DESCRIPTOR_FILLER_H
#define RC_DESCRIPTOR_FILLER_H

#include "model/descriptor/binding.h"

/** Sets `binding->fillers` for one array, whose element count is already known. */
rc_status rc_fillers_prepare(rc_binding *binding, const rc_variable *array, rc_error *err);

#endif
