/* Flags measurements that no working machine would give. */
#ifndef RC_MICROBENCH_DOUBTS_H
#define RC_MICROBENCH_DOUBTS_H

#include "microbench/cpu/trial.h"

/** Gives each summarised trial that is implausible a note. Values are left alone. */
void rc_trials_doubt(GPtrArray *trials);

/** The median of their spreads. Single points at the edge of a cache are always unsteady. */
double rc_trials_typical_spread(GPtrArray *trials);

#endif
