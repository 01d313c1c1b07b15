/* What a loop's statements change, and which array elements can stay in registers meanwhile. */
#ifndef RC_WORKLOAD_EFFECTS_H
#define RC_WORKLOAD_EFFECTS_H

#include "model/descriptor/program.h"

typedef struct {
    guint8 *written; /**< By variable id. */
    bool has_kernel;
    bool has_steps; /**< Barriers, copies, waits, communication, atomics or critical sections. */
    bool has_link;  /**< Copies, waits or communication. */
} rc_effects;

/** The effects of one statement and all inside it. With `aliasing`, writing one array that lacks
 *  `restrict` counts as writing them all. */
rc_effects rc_effects_of(rc_arena *arena, const rc_descriptor *descriptor, const rc_stmt *stmt,
                         bool aliasing);

/** Whether `loop` touches the array of `element` only at places that it never changes. */
bool rc_effects_allow_promotion(const rc_effects *effects, const rc_stmt *loop,
                                const rc_expr *element);

#endif
