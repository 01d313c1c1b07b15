/* The former place of this header. */
#include "model/support/child.h"
