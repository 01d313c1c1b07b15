/* OpenMP directives, and the kernels that they make. */
#ifndef RC_EXTRACT_OPENMP_H
#define RC_EXTRACT_OPENMP_H

#include "model/extract/module/lower.h"

/** Which variables a construct's threads share, as its clauses say. */
typedef struct {
    GPtrArray *privates; /**< Of rc_variable *. */
    GPtrArray *kept;     /**< Of rc_variable *. */
    GArray *reductions;  /**< Of rc_reduction. */
} rc_sharing;

struct rc_region {
    int start; /**< By the code's clock: what is born later belongs to one thread. */
    rc_sharing sharing;
    int kernel_count;
    const rc_expr *thread, *team;
    bool in_single;
};

/** Whether `word` is part of the directive's name, as `for` is of `parallel for`. */
bool rc_directive_has(const rc_mark *mark, const char *word);
bool rc_directive_is_standalone(const rc_mark *mark);

/** Refuses a directive or a clause that is not known. */
void rc_directive_check(rc_lowering *x, const rc_mark *mark);

/** Finds the next clause called `name` from `*at` on, and what is in its parentheses. */
bool rc_directive_clause(const rc_mark *mark, const char *name, int *at, rc_tokens *arguments);

/** The value of a clause such as `collapse(2)`, or NULL. */
const rc_expr *rc_directive_value(rc_lowering *x, const rc_mark *mark, const char *name);
rc_sharing rc_directive_sharing(rc_lowering *x, const rc_mark *mark);

/** Takes extents from the array sections of map clauses. */
void rc_directive_maps(rc_lowering *x, const rc_mark *mark);
void rc_directive_schedule(rc_lowering *x, const rc_mark *mark, rc_kernel *kernel);

/** Makes the statement a kernel with room for `range_count` ranges, the first being its own. */
rc_kernel *rc_kernel_create(rc_lowering *x, rc_stmt *stmt, int range_count);

/** Takes out what only threads need, from statements that one thread runs. */
rc_stmts rc_without_threads(rc_lowering *x, rc_stmts stmts);

/** Settles what a kernel's iterations share. `start` is when its lowering began. */
void rc_kernel_share(rc_lowering *x, rc_stmt *stmt, const rc_sharing *own, int start);

/** Makes the update among the statements of `#pragma omp atomic` indivisible, and emits them. */
void rc_emit_atomic(rc_lowering *x, const rc_mark *mark, const GPtrArray *list);

/** Emits a region's statements as kernels with one iteration for each thread, split at barriers. */
void rc_emit_threads(rc_lowering *x, rc_stmts stmts);

#endif
