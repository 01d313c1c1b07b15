/* Lowers for, while and do. A loop that swaps its buffers gets a version of its body for each
 * arrangement of them, and a selector that says which comes next. */
#include "model/descriptor/value.h"
#include "model/extract/module/lower.h"

enum {
    MAX_ARRANGEMENTS = 8
};

typedef struct {
    CXCursor init, test, step, body; /**< Null cursors where left out. */
    bool tested_last;
} loop_parts;

/** One version of an iteration, in the order of execution. */
typedef struct {
    rc_targets entry;
    GPtrArray *before; /**< The test's side effects before its value is taken, and after. */
    const rc_expr *test;
    GPtrArray *after, *body, *step;
    const rc_expr *next; /**< The number of the version that follows; NULL if none does. */
} iteration;

typedef struct {
    loop_parts parts;
    int start; /**< By the code's clock. */
    const rc_join *end;
    iteration versions[MAX_ARRANGEMENTS];
    int count;
    GArray *carried; /**< Of gboolean by cell: an iteration reads what the one before left. */
    const rc_expr *goes_on; /**< Holds the test of a do loop that is written as a while loop. */
    bool outside;           /**< The test depends on input or on a clock. */
} loop;

/* libclang lists only the parts that are present. The semicolons tell which those are; within a
 * macro, the kind of expression does. */
static int slot_of(rc_lowering *x, CXCursor statement, CXCursor part, int least, int most)
{
    rc_location start = rc_cursor_start(statement), at = rc_cursor_start(part);
    size_t length = 0;
    const char *text =
        clang_getFileContents(clang_Cursor_getTranslationUnit(statement), start.file, &length);
    if (text && at.offset > start.offset && at.offset < length) {
        rc_tokens head = rc_tokens_split(x->arena, text + start.offset, at.offset - start.offset);
        int semicolons = 0;
        for (int i = 0; i < head.count; i++)
            semicolons += rc_tokens_is(head, i, ";");
        return CLAMP(semicolons, least, most);
    }
    CXCursor bare = rc_cursor_bare(x->arena, part);
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(bare);
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(bare);
    int slot = 1;
    if (part.kind == CXCursor_DeclStmt || binary == CXBinaryOperator_Assign)
        slot = least == 0 ? 0 : 2;
    else if (binary > CXBinaryOperator_Assign ||
             (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec))
        slot = 2;
    return CLAMP(slot, least, most);
}

static loop_parts parts_of(rc_lowering *x, CXCursor statement)
{
    rc_cursors children = rc_cursor_children(x->arena, statement);
    CXCursor none = clang_getNullCursor(), last = children.items[children.count - 1];
    if (statement.kind == CXCursor_DoStmt)
        return (loop_parts){none, last, none, children.items[0], true};
    if (statement.kind == CXCursor_WhileStmt)
        return (loop_parts){none, children.items[0], none, last, false};

    CXCursor slots[3] = {none, none, none};
    int present = MIN(children.count - 1, 3);
    for (int i = 0, least = 0; i < present; i++) {
        int slot =
            present == 3 ? i : slot_of(x, statement, children.items[i], least, 3 - present + i);
        slots[slot] = children.items[i];
        least = slot + 1;
    }
    return (loop_parts){slots[0], slots[1], slots[2], last, false};
}

static bool same_targets(const rc_lowering *x, rc_targets a, rc_targets b, const GArray *only)
{
    for (guint cell = 0; a.targets != b.targets && cell < x->cells->len; cell++) {
        const rc_place *first = rc_targets_get(x, a, cell);
        bool counts = only ? cell < only->len && g_array_index(only, gboolean, cell)
                           : first->kind != RC_PLACE_UNSET;
        if (counts && !rc_target_equal(first, rc_targets_get(x, b, cell)))
            return false;
    }
    return true;
}

static void lower_test(rc_lowering *x, loop *l, iteration *version)
{
    GPtrArray *outer = rc_begin_list(x), *outer_deferred = x->in.deferred;
    rc_targets before = rc_targets_save(x);
    x->in.deferred = version->after = rc_arena_pointers(x->arena);
    version->test = rc_algebra_int(x->arena, 1);
    if (!clang_Cursor_isNull(l->parts.test) && x->reach == RC_REACHABLE) {
        const rc_expr *test = rc_truth_of(x, rc_lower_value(x, l->parts.test)).number;
        l->outside |= !test;
        version->test = test ? test : version->test;
    }
    if (!l->outside && !same_targets(x, before, rc_targets_save(x), NULL))
        rc_refuse(x,
                  "this loop's test makes a pointer point to another array; do that in its body");
    x->in.deferred = outer_deferred;
    version->before = rc_end_list(x, outer);
}

static void lower_iteration(rc_lowering *x, loop *l, iteration *version)
{
    int line = x->line;
    rc_targets_restore(x, version->entry);
    x->reach = RC_REACHABLE;
    x->last_selector = NULL;
    if (!l->parts.tested_last)
        lower_test(x, l, version);

    const rc_join *next = rc_join_create(x, "next");
    GPtrArray *outer = rc_begin_list(x), *body = rc_begin_list(x);
    x->in.continue_to = next;
    rc_lower_statement(x, l->parts.body);
    rc_flow_block(x, next, rc_end_list(x, body));
    version->body = rc_end_list(x, outer);

    x->line = line;
    rc_begin_list(x);
    if (!clang_Cursor_isNull(l->parts.step) && x->reach == RC_REACHABLE)
        rc_lower_effect(x, l->parts.step);
    version->step = rc_end_list(x, outer);
    if (l->parts.tested_last)
        lower_test(x, l, version);
}

static rc_targets assuming(rc_lowering *x, rc_targets targets, const rc_selector *selector,
                           int option)
{
    rc_place **settled = RC_NEW(x->arena, rc_place *, x->cells->len);
    for (guint cell = 0; cell < x->cells->len; cell++) {
        rc_place *target = rc_targets_get(x, targets, cell);
        settled[cell] = target->selector == selector ? target->options[option] : target;
    }
    return (rc_targets){settled, x->cells->len};
}

/* The number of the version that starts with these targets, which is added if it is new. */
static const rc_expr *version_for(rc_lowering *x, loop *l, rc_targets targets)
{
    for (guint cell = 0; cell < l->carried->len && rc_count_work(x); cell++) {
        const rc_selector *selector = rc_targets_get(x, targets, cell)->selector;
        if (!g_array_index(l->carried, gboolean, cell) || !selector || selector->born < l->start)
            continue;
        const rc_expr *number = version_for(x, l, assuming(x, targets, selector, 0));
        for (int option = 1; option < selector->count; option++)
            number =
                rc_expr_select(x->arena,
                               rc_expr_binary(x->arena, RC_OP_EQUAL, selector->variable,
                                              rc_algebra_int(x->arena, option)),
                               version_for(x, l, assuming(x, targets, selector, option)), number);
        return number;
    }
    int version = 0;
    while (version < l->count && !same_targets(x, l->versions[version].entry, targets, l->carried))
        version++;
    if (version == MAX_ARRANGEMENTS)
        rc_refuse(x,
                  "a pointer in this loop keeps moving to other objects, as along a linked list; "
                  "keep the data in arrays, and link it by subscripts");
    else if (version == l->count)
        l->versions[l->count++].entry = targets;
    return rc_algebra_int(x->arena, version);
}

static bool is_endless(const iteration *version)
{
    const rc_expr *test = version->test;
    return test->kind == RC_EXPR_CONSTANT && rc_value_is_true(test->value, test->type);
}

static void lower_versions(rc_lowering *x, loop *l)
{
    for (int v = 0; v < l->count && x->stop == RC_GOING; v++) {
        iteration *version = &l->versions[v];
        int start = ++x->code.clock;
        lower_iteration(x, l, version);
        if (x->reach != RC_REACHABLE)
            continue;
        if (!is_endless(version) || l->outside)
            rc_flow_arrive(x, l->end, version->body);
        for (guint cell = 0; cell < x->cells->len; cell++) {
            const rc_place *entry = rc_targets_get(x, version->entry, cell);
            if (entry->read_at < start || entry->kind == RC_PLACE_UNSET)
                continue;
            g_array_set_size(l->carried, MAX(l->carried->len, cell + 1));
            g_array_index(l->carried, gboolean, cell) = true;
        }
        version->next = version_for(x, l, rc_targets_save(x));
    }
}

static bool only_assigns(const GPtrArray *list)
{
    for (guint i = 0; i < list->len; i++) {
        if (((const rc_stmt *)list->pdata[i])->kind != RC_STMT_ASSIGN)
            return false;
    }
    return true;
}

static bool same_assignments(const GPtrArray *a, const GPtrArray *b)
{
    bool same = a == b || (a->len == b->len && only_assigns(a) && only_assigns(b));
    for (guint i = 0; same && a != b && i < a->len; i++) {
        const rc_stmt *first = a->pdata[i], *second = b->pdata[i];
        same = first->op == second->op && rc_expr_equal(first->target, second->target) &&
               rc_expr_equal(first->value, second->value);
    }
    return same;
}

static void emit_copies(rc_lowering *x, const GPtrArray *assignments)
{
    for (guint i = 0; i < assignments->len; i++) {
        rc_step *copy = rc_arena_copy(x->arena, assignments->pdata[i], 1, sizeof *copy);
        copy->bookkeeping = true;
        rc_emit(x, &copy->stmt);
    }
}

static void emit_all(rc_lowering *x, const GPtrArray *list)
{
    g_ptr_array_extend(x->in.out, (GPtrArray *)list, NULL, NULL);
}

static void emit_test(rc_lowering *x, const iteration *version)
{
    emit_all(x, version->before);
    const rc_expr *test =
        version->after->len > 0 ? rc_emit_temporary(x, "goes_on", version->test) : version->test;
    emit_all(x, version->after);
    rc_stmts leave = rc_code_single(&x->code, rc_code_stmt(&x->code, RC_STMT_BREAK, x->line));
    rc_emit(x, rc_code_if(&x->code, rc_algebra_not(x->arena, test), leave, (rc_stmts){0}, x->line));
}

/* Emits the bodies, and with `whole` each one's own test and step too. */
static void emit_versions(rc_lowering *x, const loop *l, const rc_selector *phase, bool whole)
{
    GPtrArray *lists = rc_arena_pointers(x->arena);
    for (int v = 0; v < l->count; v++) {
        const iteration *version = &l->versions[v];
        GPtrArray *outer = rc_begin_list(x);
        if (whole && !l->parts.tested_last)
            emit_test(x, version);
        emit_all(x, version->body);
        if (whole)
            emit_all(x, version->step);
        if (phase && version->next)
            rc_emit_assign(x, phase->variable, version->next);
        if (whole && l->goes_on) {
            emit_all(x, version->before);
            rc_emit_assign(
                x, l->goes_on,
                rc_algebra_not(x->arena, rc_expr_unary(x->arena, RC_OP_NOT, version->test)));
            emit_all(x, version->after);
        }
        g_ptr_array_add(lists, rc_end_list(x, outer));
    }
    rc_flow_dispatch(x, phase, lists);
}

/* Whether one test, with its side effects moved around it, can stand at the head of the loop. */
static bool has_plain_head(const loop *l)
{
    const iteration *first = &l->versions[0];
    bool plain = only_assigns(first->before) && only_assigns(first->after);
    for (int v = 0; v < l->count; v++) {
        const iteration *other = &l->versions[v];
        rc_stmts body = {(rc_stmt **)other->body->pdata, (int)other->body->len};
        plain &= rc_expr_equal(first->test, other->test) &&
                 same_assignments(first->before, other->before) &&
                 same_assignments(first->after, other->after) &&
                 same_assignments(first->step, other->step) &&
                 (first->after->len == 0 || (!l->parts.tested_last && !rc_code_exits(body)));
    }
    return plain;
}

static bool emit_with_head(rc_lowering *x, const loop *l, const rc_selector *phase, rc_stmt *stmt,
                           rc_loop_form form)
{
    const iteration *first = &l->versions[0];
    if (!form.tested_last)
        emit_copies(x, first->before);
    GPtrArray *outer = rc_begin_list(x);
    emit_all(x, first->after);
    emit_versions(x, l, phase, false);
    emit_all(x, first->step);
    emit_all(x, first->before);
    stmt->body = rc_code_list(&x->code, rc_end_list(x, outer));
    stmt->condition = first->test;

    bool counted = rc_code_count_loop(&x->code, stmt, form, x->in.out);
    if (!counted && form.tested_last)
        return false;
    if (!counted)
        rc_emit(x, stmt);
    emit_copies(x, first->after);
    return true;
}

static rc_stmt *emit_loop(rc_lowering *x, loop *l, rc_loop_form form, const rc_expr *trips)
{
    rc_selector *phase = l->count > 1 ? rc_selector_create(x, l->count) : NULL;
    rc_stmt *stmt = rc_code_stmt(&x->code, RC_STMT_WHILE, x->line);
    stmt->trips = trips;
    if (phase)
        rc_emit_assign(x, phase->variable, rc_algebra_int(x->arena, 0));
    if (l->outside) {
        stmt->kind = RC_STMT_FOR;
        stmt->trips = NULL;
        stmt->range = (rc_range){
            .counter = rc_code_temporary(&x->code, "trip", RC_I64, x->line)->variable,
            .from = rc_algebra_int(x->arena, 0),
            .to = rc_emit_temporary(x, "trips", rc_expr_cast(x->arena, RC_I64, trips, false)),
            .step = rc_algebra_int(x->arena, 1),
            .line = x->line};
    } else if (has_plain_head(l) && emit_with_head(x, l, phase, stmt, form)) {
        return stmt;
    } else if (l->parts.tested_last) {
        stmt->condition = l->goes_on = rc_code_temporary(&x->code, "goes_on", RC_I32, x->line);
        rc_emit_assign(x, l->goes_on, rc_algebra_int(x->arena, 1));
    } else {
        stmt->condition = rc_algebra_int(x->arena, 1);
    }
    GPtrArray *outer = rc_begin_list(x);
    emit_versions(x, l, phase, true);
    stmt->body = rc_code_list(&x->code, rc_end_list(x, outer));
    rc_emit(x, stmt);
    return stmt;
}

/* A loop over the command line, or over the lines of a file, is taken once if it only sets sizes.
 */
static void emit_outside_loop(rc_lowering *x, const loop *l)
{
    rc_stmts body = rc_code_list(&x->code, l->versions[0].body);
    if (l->count > 1 || rc_code_exits(body) || rc_code_has_busy_loop(body))
        rc_refuse(x, "this loop's test depends on the command line, on input or on a clock; state "
                     "its trip count with `// roofcast: trips = 100`");
    if (body.count > 0)
        rc_assume(x, "line %d: a loop over input is taken to run once", x->line);
    rc_code_append(x->in.out, body);
}

/* `do { ... } while (0)` is how macros group statements. */
static bool lower_single_pass(rc_lowering *x, loop_parts parts)
{
    CXCursor test =
        parts.tested_last ? rc_cursor_bare(x->arena, parts.test) : clang_getNullCursor();
    if ((test.kind != CXCursor_IntegerLiteral && test.kind != CXCursor_CXXBoolLiteralExpr) ||
        !rc_algebra_is(rc_lower_number(x, test), 0))
        return false;
    const rc_join *end = rc_join_create(x, "once");
    GPtrArray *outer = rc_begin_list(x);
    x->in.break_to = x->in.continue_to = end;
    rc_lower_statement(x, parts.body);
    rc_flow_block(x, end, rc_end_list(x, outer));
    return true;
}

static rc_stmt *lower_repeated(rc_lowering *x, CXCursor statement, loop_parts parts,
                               rc_loop_form form)
{
    const rc_expr *trips = rc_annotated_value(x, statement, "trips");
    g_autoptr(GArray) carried = g_array_new(false, true, sizeof(gboolean));
    loop *l = RC_NEW(x->arena, loop, 1);
    *l = (loop){.parts = parts,
                .start = ++x->code.clock,
                .end = rc_join_create(x, NULL),
                .count = 1,
                .carried = carried};
    l->versions[0].entry = rc_targets_save(x);
    guint arrived = x->arrivals->len;
    x->in.break_to = l->end;
    x->in.loop_depth++;
    lower_versions(x, l);
    if (x->stop != RC_GOING)
        return NULL;

    if (!parts.tested_last && rc_algebra_is(l->versions[0].test, 0)) {
        /* It never runs, so only its test has any effect. */
        emit_all(x, l->versions[0].before);
        emit_all(x, l->versions[0].after);
        g_array_set_size(x->arrivals, arrived);
        rc_targets_restore(x, l->versions[0].entry);
        x->reach = RC_REACHABLE;
        return NULL;
    }
    bool endless = is_endless(&l->versions[0]) && !l->outside;
    if (endless && l->versions[0].next && !trips &&
        !rc_code_exits(rc_code_list(&x->code, l->versions[0].body)))
        rc_refuse(x, "this loop never ends; give it a test or a break");
    rc_targets_restore(x, l->versions[0].entry);
    x->reach = endless || parts.tested_last ? RC_JUMPED : RC_REACHABLE;
    rc_flow_arrive(x, l->end, x->in.out);
    rc_flow_merge(x, l->end);
    x->last_selector = NULL;

    form.tested_last = parts.tested_last;
    form.has_step = !clang_Cursor_isNull(parts.step);
    if (!l->outside || trips)
        return emit_loop(x, l, form, trips);
    emit_outside_loop(x, l);
    return NULL;
}

rc_stmt *rc_lower_loop(rc_lowering *x, CXCursor statement, rc_loop_form form)
{
    loop_parts parts = parts_of(x, statement);
    rc_context outer = x->in;
    guint names = x->scope->len;
    rc_stmt *stmt = NULL;
    if (parts.init.kind == CXCursor_DeclStmt)
        rc_lower_statement(x, parts.init);
    else if (!clang_Cursor_isNull(parts.init))
        rc_lower_effect(x, parts.init);
    x->in.loops = &(rc_open_loop){statement, parts.step, outer.loops};
    if (!lower_single_pass(x, parts) &&
        (form.parallel || !rc_lower_unrolled(x, statement, parts.test, parts.step, parts.body)))
        stmt = lower_repeated(x, statement, parts, form);
    x->in = outer;
    g_array_set_size(x->scope, MIN(names, x->scope->len));
    return stmt;
}
