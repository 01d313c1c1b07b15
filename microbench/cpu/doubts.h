/* Flags measurements that no working machine would give. */
#ifndef RC_MICROBENCH_DOUBTS_H
#define RC_MICROBENCH_DOUBTS_H

#include "microbench/cpu/trial.h"

/** Gives each summarised trial that is implausible or unsteady a note. Values are left alone. */
void rc_trials_doubt(GPtrArray *trials);

#endif
