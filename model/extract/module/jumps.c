/* Turns forward jumps back into nested ifs, and small inlined functions back into expressions. */
#include "model/extract/module/code.h"

enum {
    MAX_ADDED_NESTING = 16,
    MAX_FOLDED_NODES = 200
};

static bool leaves(rc_stmts stmts, const char *label)
{
    for (int i = 0; i < stmts.count; i++) {
        const rc_stmt *stmt = stmts.items[i];
        if ((stmt->kind == RC_STMT_LEAVE && stmt->label == label) || leaves(stmt->body, label) ||
            leaves(stmt->otherwise, label))
            return true;
    }
    return false;
}

static bool always_jumps(rc_stmts stmts)
{
    const rc_stmt *last = stmts.count > 0 ? stmts.items[stmts.count - 1] : NULL;
    if (last && last->kind == RC_STMT_IF)
        return always_jumps(last->body) &&
               (rc_algebra_is(last->condition, 1) || always_jumps(last->otherwise));
    return last && (last->kind == RC_STMT_LEAVE || last->kind == RC_STMT_BREAK ||
                    last->kind == RC_STMT_RETURN);
}

static rc_stmts joined(rc_code *code, rc_stmts first, rc_stmts second)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    rc_code_append(items, first);
    rc_code_append(items, second);
    return rc_code_list(code, items);
}

/* `if (c) { a; leave; } b` becomes `if (c) a else b`. The end of `stmts` is the block's end. */
static rc_stmts unjump(rc_code *code, rc_stmts stmts, const char *label, int depth)
{
    for (int i = 0; i < stmts.count; i++) {
        rc_stmt *stmt = stmts.items[i];
        if (stmt->kind == RC_STMT_LEAVE && stmt->label == label)
            return (rc_stmts){stmts.items, i};
        if (stmt->kind != RC_STMT_IF || !leaves((rc_stmts){stmts.items + i, 1}, label))
            continue;

        rc_stmts rest = {stmts.items + i + 1, stmts.count - i - 1};
        if (rest.count > 0 && depth == MAX_ADDED_NESTING)
            continue;
        if (always_jumps(stmt->body))
            stmt->otherwise = joined(code, stmt->otherwise, rest);
        else if (always_jumps(stmt->otherwise))
            stmt->body = joined(code, stmt->body, rest);
        else if (rest.count > 0)
            continue;
        stmt->body = unjump(code, stmt->body, label, depth + (rest.count > 0));
        stmt->otherwise = unjump(code, stmt->otherwise, label, depth + (rest.count > 0));
        return (rc_stmts){stmts.items, i + 1};
    }
    return stmts;
}

void rc_code_block(rc_code *code, const char *label, rc_stmts body, GPtrArray *out)
{
    body = unjump(code, body, label, 0);
    if (!leaves(body, label)) {
        rc_code_append(out, body);
        return;
    }
    rc_stmt *block = rc_code_stmt(code, RC_STMT_BLOCK, body.items[0]->line);
    block->label = label;
    block->body = body;
    g_ptr_array_add(out, block);
}

static bool exits(rc_stmts stmts, bool in_loop, GSList *labels)
{
    for (int i = 0; i < stmts.count; i++) {
        const rc_stmt *stmt = stmts.items[i];
        if (stmt->kind == RC_STMT_RETURN || (stmt->kind == RC_STMT_BREAK && !in_loop) ||
            (stmt->kind == RC_STMT_LEAVE && !g_slist_find(labels, stmt->label)))
            return true;
        GSList inner = {(void *)stmt->label, labels};
        bool loops = in_loop || stmt->kind == RC_STMT_FOR || stmt->kind == RC_STMT_WHILE;
        if (exits(stmt->body, loops, &inner) || exits(stmt->otherwise, loops, &inner))
            return true;
    }
    return false;
}

bool rc_code_exits(rc_stmts stmts)
{
    return exits(stmts, false, NULL);
}

typedef struct {
    rc_code *code;
    const rc_variable *result;
    int born;
    GHashTable *values; /**< Variable to expression. */
    GPtrArray *kept;    /**< Assignments that do work, which must not be duplicated or skipped. */
} folding;

static const rc_expr *folded_variable(const rc_expr *node, void *context)
{
    const folding *f = context;
    return node->kind == RC_EXPR_SCALAR ? g_hash_table_lookup(f->values, node->variable) : NULL;
}

static const rc_expr *fold_expr(folding *f, const rc_expr *expr)
{
    expr = rc_expr_replace(f->code->arena, expr, folded_variable, f);
    return expr->nodes <= MAX_FOLDED_NODES ? rc_algebra_tidy(f->code->arena, expr) : NULL;
}

/* The value of a list that is one assignment to the result, or ifs that each end in one. */
static const rc_expr *fold_result(folding *f, rc_stmts stmts)
{
    rc_arena *arena = f->code->arena;
    const rc_stmt *stmt = stmts.count == 1 ? stmts.items[0] : NULL;
    if (stmt && stmt->kind == RC_STMT_ASSIGN && stmt->target->variable == f->result) {
        const rc_expr *value = fold_expr(f, stmt->value);
        return value ? rc_expr_cast(arena, f->result->type, value, false) : NULL;
    }
    if (!stmt || stmt->kind != RC_STMT_IF || stmt->odds)
        return NULL;
    const rc_expr *test = fold_expr(f, stmt->condition);
    const rc_expr *yes = fold_result(f, stmt->body), *no = fold_result(f, stmt->otherwise);
    return test && yes && no ? rc_algebra_tidy(arena, rc_expr_select(arena, test, yes, no)) : NULL;
}

static bool fold_assignment(folding *f, const rc_stmt *stmt)
{
    if (stmt->kind != RC_STMT_ASSIGN || stmt->op != RC_OP_NONE ||
        stmt->target->kind != RC_EXPR_SCALAR)
        return false;
    const rc_variable *variable = stmt->target->variable;
    const rc_symbol *symbol = rc_symbol_of(f->code, variable);
    const rc_expr *value = fold_expr(f, stmt->value);
    if (!value || symbol->born < f->born || g_hash_table_contains(f->values, variable))
        return false;

    bool stays = rc_algebra_has_work(value) || symbol->is_pin;
    if (stays)
        g_ptr_array_add(f->kept,
                        rc_code_assign(f->code, stmt->target, RC_OP_NONE, value, stmt->line));
    value = stays ? NULL : rc_expr_cast(f->code->arena, variable->type, value, false);
    g_hash_table_insert(f->values, (void *)variable, (void *)value);
    return true;
}

const rc_expr *rc_code_fold(rc_code *code, rc_stmts stmts, const rc_variable *result, int born,
                            GPtrArray *out)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    folding f = {code, result, born, values, kept};
    int at = 0;
    while (at < stmts.count - 1 && fold_assignment(&f, stmts.items[at]))
        at++;
    const rc_expr *value =
        stmts.count > 0 ? fold_result(&f, (rc_stmts){stmts.items + at, stmts.count - at}) : NULL;
    if (value)
        g_ptr_array_extend(out, kept, NULL, NULL);
    return value;
}
