/* Writes a loop out in full where its counter must be a constant: to pick one of a few structs
 * that hold pointers, or an argument of an OpenCL kernel. */
#include "model/descriptor/value.h"
#include "model/extract/module/lower.h"

enum {
    MAX_UNROLLED_TRIPS = 256
};

static const char *key_of(rc_lowering *x, CXCursor loop)
{
    return rc_arena_printf(x->arena, "loop %u", clang_hashCursor(loop));
}

void rc_needs_constant(rc_lowering *x, const char *what)
{
    for (const rc_open_loop *loop = x->in.loops; loop && x->stop == RC_GOING; loop = loop->outer) {
        if (loop->statement.kind == CXCursor_ForStmt &&
            g_hash_table_add(x->indexed, g_strdup(key_of(x, loop->statement))))
            x->stop = RC_STOP_RESTART;
    }
    rc_refuse(x, "%s must be a constant, or the counter of a loop of at most %d fixed steps", what,
              MAX_UNROLLED_TRIPS);
}

/* The counter and what the step adds to it; NULL if the step is anything else. */
static rc_object *stepped_counter(rc_lowering *x, CXCursor step, const rc_stmt **update)
{
    CXCursor bare = rc_cursor_bare(x->arena, step);
    rc_cursors operands = rc_cursor_operands(x->arena, bare);
    if (operands.count == 0 || operands.items[0].kind != CXCursor_DeclRefExpr)
        return NULL;
    rc_object *counter = rc_lower_place(x, operands.items[0])->object;
    const rc_expr *first = counter ? counter->last_constant : NULL;
    GPtrArray *outer = rc_begin_list(x);
    rc_lower_effect(x, step);
    const GPtrArray *list = rc_end_list(x, outer);
    *update = list->len == 1 ? list->pdata[0] : NULL;
    if (!first || !*update || (*update)->op == RC_OP_NONE ||
        (*update)->value->kind != RC_EXPR_CONSTANT)
        return NULL;
    counter->last_constant = first;
    return counter;
}

bool rc_lower_unrolled(rc_lowering *x, CXCursor statement, CXCursor test, CXCursor step,
                       CXCursor body)
{
    const rc_stmt *update = NULL;
    if (!g_hash_table_contains(x->indexed, key_of(x, statement)) || clang_Cursor_isNull(test) ||
        clang_Cursor_isNull(step))
        return false;
    rc_object *counter = stepped_counter(x, step, &update);
    if (!counter ||
        rc_cursor_writes(
            body, clang_getCursorReferenced(
                      rc_cursor_operands(x->arena, rc_cursor_bare(x->arena, step)).items[0])))
        return false;

    const rc_join *end = rc_join_create(x, "unrolled");
    GPtrArray *outer = rc_begin_list(x);
    counter->constant = counter->last_constant;
    for (int trip = 0; x->reach == RC_REACHABLE && x->stop == RC_GOING; trip++) {
        rc_emit_assign(x, update->target, counter->constant);
        const rc_expr *goes_on = rc_lower_condition(x, test).number;
        if (!goes_on || goes_on->kind != RC_EXPR_CONSTANT || trip == MAX_UNROLLED_TRIPS)
            rc_needs_constant(x, "this loop picks among structs that hold pointers, so its bound");
        if (x->stop != RC_GOING || !rc_value_is_true(goes_on->value, goes_on->type))
            break;
        x->in.break_to = end;
        const rc_join *next = x->in.continue_to = rc_join_create(x, "next");
        GPtrArray *trips = rc_begin_list(x);
        rc_lower_statement(x, body);
        rc_flow_block(x, next, rc_end_list(x, trips));
        counter->constant = rc_expr_binary(x->arena, update->op, counter->constant, update->value);
    }
    counter->constant = counter->last_constant = NULL;
    rc_flow_block(x, end, rc_end_list(x, outer));
    return true;
}
