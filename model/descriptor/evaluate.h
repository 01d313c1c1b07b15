/* Evaluating expressions of scalars: extents, formulas and contents. */
#ifndef RC_DESCRIPTOR_EVALUATE_H
#define RC_DESCRIPTOR_EVALUATE_H

#include "model/descriptor/program.h"

typedef struct {
    const rc_value *values; /**< By variable id. */
    int64_t index;          /**< The value of `index`. */
    /** Integers keep 64 bits whatever their type; otherwise they wrap as they do in C. */
    bool wide;
    const char *fault; /**< The first thing that went wrong, such as "divides by zero"; or NULL. */
} rc_evaluation;

rc_value rc_evaluate(rc_evaluation *evaluation, const rc_expr *expr);

#endif
