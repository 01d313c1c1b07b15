/* Which scalar inputs the user must bind. */
#ifndef RC_DESCRIPTOR_SIZES_H
#define RC_DESCRIPTOR_SIZES_H

#include "model/descriptor/program.h"

/** Sets `used` and `required` on every scalar input, and lists the inputs in `sizes`. */
void rc_sizes_classify(rc_descriptor *descriptor);

#endif
