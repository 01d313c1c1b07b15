#include "model/workload/effects.h"

static bool note_effects(const rc_stmt *stmt, void *context)
{
    rc_effects *effects = context;
    if (stmt->kind == RC_STMT_ASSIGN)
        effects->written[stmt->target->variable->id] = 1;
    if (stmt->capture)
        effects->written[stmt->capture->id] = 1;
    if (stmt->kind == RC_STMT_FOR)
        effects->written[stmt->range.counter->id] = 1;
    if (stmt->kind == RC_STMT_KERNEL) {
        effects->has_kernel = true;
        for (int i = 0; i < stmt->kernel->range_count; i++)
            effects->written[stmt->kernel->ranges[i].counter->id] = 1;
    }
    effects->has_link |= stmt->kind == RC_STMT_COPY || stmt->kind == RC_STMT_WAIT ||
                         stmt->kind == RC_STMT_COMMUNICATE;
    effects->has_steps |= effects->has_link || stmt->atomic || stmt->kind == RC_STMT_BARRIER ||
                          stmt->kind == RC_STMT_CRITICAL;
    return true;
}

rc_effects rc_effects_of(rc_arena *arena, const rc_descriptor *descriptor, const rc_stmt *stmt,
                         bool aliasing)
{
    guint count = descriptor->variables->len;
    rc_effects effects = {.written = RC_NEW(arena, guint8, count)};
    rc_stmts_walk((rc_stmts){(rc_stmt **)&stmt, 1}, note_effects, &effects);
    bool overlaps = false;
    for (guint id = 0; aliasing && id < count; id++)
        overlaps |= effects.written[id] && rc_descriptor_variable(descriptor, id)->may_alias;
    for (guint id = 0; overlaps && id < count; id++)
        effects.written[id] |= rc_descriptor_variable(descriptor, id)->may_alias;
    return effects;
}

typedef struct {
    const guint8 *written;
    const rc_variable *array;
    bool moves;
} promotion_check;

static void check_subscript(const rc_expr *node, void *context)
{
    promotion_check *check = context;
    check->moves |=
        node->kind == RC_EXPR_OPAQUE || (node->variable && check->written[node->variable->id]);
}

static void check_element(const rc_expr *node, void *context)
{
    const promotion_check *check = context;
    if (node->kind != RC_EXPR_ELEMENT || node->variable != check->array)
        return;
    rc_expr_walk(node->flat, check_subscript, context);
    if (node->field_index)
        rc_expr_walk(node->field_index, check_subscript, context);
}

static bool check_statement(const rc_stmt *stmt, void *context)
{
    rc_stmt_walk_exprs(stmt, check_element, context);
    return true;
}

bool rc_effects_allow_promotion(const rc_effects *effects, const rc_stmt *loop,
                                const rc_expr *element)
{
    if (effects->has_kernel || effects->has_steps)
        return false;
    promotion_check check = {.written = effects->written, .array = element->variable};
    rc_stmts_walk((rc_stmts){(rc_stmt **)&loop, 1}, check_statement, &check);
    return !check.moves;
}
