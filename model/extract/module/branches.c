/* Lowers if, switch, ?:, && and ||. */
#include "model/descriptor/value.h"
#include "model/extract/module/gpu.h"

rc_fork rc_fork_open(rc_lowering *x, rc_operand condition, const rc_expr *odds)
{
    if (!condition.number && odds) {
        bool certain =
            odds->kind == RC_EXPR_CONSTANT && (rc_value_to_double(odds->value, odds->type) == 0 ||
                                               rc_value_to_double(odds->value, odds->type) == 1);
        condition.number = certain ? odds : rc_algebra_int(x->arena, 1);
        odds = certain ? NULL : odds;
    }
    return (rc_fork){.condition = condition,
                     .odds = odds,
                     .entry = rc_targets_save(x),
                     .outer = x->in.out,
                     .first_argument = x->arguments->len};
}

static void end_arm(rc_lowering *x, rc_fork *fork)
{
    if (fork->arm_count == 0 || x->in.out == fork->outer)
        return;
    int arm = fork->arm_count - 1;
    fork->arms[arm].targets = rc_targets_save(x);
    fork->arms[arm].reach = x->reach;
    fork->arms[arm].end_arrival = x->arrivals->len;
    x->in.out = fork->outer;
}

/* The only arm that can be taken, or -1. */
static int certain_arm(const rc_fork *fork)
{
    const rc_expr *test = fork->condition.number;
    if (!test || test->kind != RC_EXPR_CONSTANT || fork->odds)
        return -1;
    return rc_value_is_true(test->value, test->type) ? 0 : 1;
}

bool rc_fork_arm(rc_lowering *x, rc_fork *fork)
{
    end_arm(x, fork);
    int arm = fork->arm_count++;
    rc_begin_list(x);
    fork->arms[arm].list = x->in.out;
    fork->arms[arm].first_arrival = x->arrivals->len;
    x->reach = RC_REACHABLE;
    rc_targets_restore(x, fork->entry);
    return certain_arm(fork) != 1 - arm;
}

static void take_arm(rc_lowering *x, const rc_fork *fork, int arm)
{
    guint first = fork->arms[1 - arm].first_arrival;
    g_array_remove_range(x->arrivals, first, fork->arms[1 - arm].end_arrival - first);
    g_ptr_array_extend(x->in.out, fork->arms[arm].list, NULL, NULL);
    rc_targets_restore(x, fork->arms[arm].targets);
    x->reach = fork->arms[arm].reach;
}

static rc_stmts arm_statements(rc_lowering *x, const rc_fork *fork, int arm)
{
    return rc_code_list(&x->code, fork->arms[arm].list);
}

/* Whether the arm reads sizes from the user. A constant that the other arm assigns is a default. */
static bool reads_arguments(rc_lowering *x, const rc_fork *fork, int arm)
{
    rc_stmts own = arm_statements(x, fork, arm), other = arm_statements(x, fork, 1 - arm);
    bool reads = false;
    for (guint a = fork->first_argument; a < x->arguments->len; a++) {
        rc_variable *argument = x->arguments->pdata[a];
        const char *name = rc_symbol_of(&x->code, argument)->name;
        reads |= rc_code_mentions(own, argument);
        for (int i = 0; i < other.count; i++) {
            const rc_stmt *stmt = other.items[i];
            if (stmt->kind == RC_STMT_ASSIGN && stmt->value->kind == RC_EXPR_CONSTANT &&
                rc_symbol_of(&x->code, stmt->target->variable)->name == name)
                argument->initial = rc_expr_cast(x->arena, argument->type, stmt->value, false);
        }
    }
    return reads;
}

/* The condition depends on the command line, on input or on a clock. */
static void close_outside(rc_lowering *x, const rc_fork *fork)
{
    bool first_ends = fork->arms[0].reach != RC_REACHABLE;
    if (first_ends != (fork->arms[1].reach != RC_REACHABLE)) {
        rc_assume(x, "checks for errors are taken to pass");
        take_arm(x, fork, first_ends);
    } else if (reads_arguments(x, fork, 0) || reads_arguments(x, fork, 1)) {
        take_arm(x, fork, !reads_arguments(x, fork, 0));
    } else if (rc_code_has_busy_loop(arm_statements(x, fork, 0)) ||
               rc_code_has_busy_loop(arm_statements(x, fork, 1))) {
        rc_refuse(x, "this condition depends on the command line, on input or on a clock; say how "
                     "often it holds with `// roofcast: odds = 1`");
    } else {
        bool only_read = x->arguments->len > fork->first_argument;
        if (fork->arms[0].list->len + fork->arms[1].list->len > 0 && !only_read)
            rc_assume(
                x, "line %d: a condition on the command line, input or a clock is taken as false",
                x->line);
        take_arm(x, fork, only_read && fork->arms[0].list->len == 0 ? 0 : 1);
    }
}

static void close_both(rc_lowering *x, const rc_fork *fork)
{
    const rc_expr *test = fork->condition.number;
    const rc_join *join = rc_join_create(x, NULL);
    for (int arm = 0; arm < 2; arm++) {
        rc_targets_restore(x, fork->arms[arm].targets);
        x->reach = fork->arms[arm].reach;
        rc_flow_arrive(x, join, fork->arms[arm].list);
    }
    /* `from = odd ? a : b; to = odd ? b : a;` is one decision, not two. */
    bool repeats =
        x->last_selector && x->last_list == x->in.out && rc_expr_equal(test, x->last_condition);
    rc_selector *selector = rc_flow_merge_by(x, join, repeats ? x->last_selector : NULL);
    if (selector) {
        x->last_selector = selector;
        x->last_condition = test;
        x->last_list = x->in.out;
    }
    rc_stmt *branch =
        rc_code_if(&x->code, test, arm_statements(x, fork, 0), arm_statements(x, fork, 1), x->line);
    branch->odds = fork->odds;
    if (branch->body.count + branch->otherwise.count > 0 || rc_algebra_has_work(test))
        rc_emit(x, branch);
}

void rc_fork_close(rc_lowering *x, rc_fork *fork)
{
    end_arm(x, fork);
    const rc_expr *test = fork->condition.number;
    bool first_aborts = fork->arms[0].reach == RC_ABORTED;
    if (x->stop != RC_GOING)
        return;
    if (!test) {
        close_outside(x, fork);
    } else if (certain_arm(fork) >= 0) {
        take_arm(x, fork, certain_arm(fork));
    } else if (first_aborts || fork->arms[1].reach == RC_ABORTED) {
        rc_assume(x, "checks for errors are taken to pass");
        rc_emit(x, rc_code_if(&x->code, test, (rc_stmts){0}, (rc_stmts){0}, x->line));
        take_arm(x, fork, first_aborts);
    } else {
        close_both(x, fork);
    }
}

void rc_lower_if(rc_lowering *x, CXCursor statement)
{
    rc_cursors parts = rc_cursor_children(x->arena, statement);
    if (!clang_isExpression(parts.items[0].kind)) {
        rc_refuse(x, "this condition declares a variable; declare it before the if");
        return;
    }
    if (x->in.launch && x->in.launch->skip_next_if) {
        x->in.launch->skip_next_if = false;
        return;
    }
    int line = x->line;
    const rc_expr *odds = rc_annotated_value(x, statement, "odds");
    rc_fork fork = rc_fork_open(x, rc_lower_condition(x, parts.items[0]), odds);
    for (int arm = 1; arm <= 2; arm++) {
        if (rc_fork_arm(x, &fork) && arm < parts.count)
            rc_lower_statement(x, parts.items[arm]);
    }
    x->line = line;
    rc_fork_close(x, &fork);
}

/** The labels that share a position among a switch's statements. */
typedef struct {
    const rc_expr *test;
    guint position;
} switch_case;

typedef struct {
    GArray *statements; /**< Of CXCursor, without their case labels. */
    GArray *cases;
    guint default_position;
    const rc_expr *value;
} switch_plan;

static void add_case(rc_lowering *x, switch_plan *plan, rc_cursors label)
{
    const rc_expr *test = NULL;
    if (plan->value) {
        const rc_expr *low = rc_lower_number(x, label.items[0]);
        test = rc_expr_binary(x->arena, label.count > 2 ? RC_OP_GREATER_EQUAL : RC_OP_EQUAL,
                              plan->value, low);
        if (label.count > 2)
            test = rc_expr_binary(x->arena, RC_OP_AND, test,
                                  rc_expr_binary(x->arena, RC_OP_LESS_EQUAL, plan->value,
                                                 rc_lower_number(x, label.items[1])));
    }
    switch_case *last = plan->cases->len > 0
                            ? &g_array_index(plan->cases, switch_case, plan->cases->len - 1)
                            : NULL;
    if (last && last->position == plan->statements->len) {
        last->test = test ? rc_algebra_binary(x->arena, RC_OP_OR, last->test, test) : NULL;
        return;
    }
    switch_case added = {test, plan->statements->len};
    g_array_append_val(plan->cases, added);
}

/* A case runs to the next break of the switch's own level; what it falls into is repeated. */
static void lower_case(rc_lowering *x, const switch_plan *plan, guint position)
{
    const CXCursor *statements = (const void *)plan->statements->data;
    guint end = position;
    while (end < plan->statements->len && statements[end].kind != CXCursor_BreakStmt)
        end++;
    if (end > position)
        rc_lower_sequence(x, (rc_cursors){statements + position, (int)(end - position)});
}

static void lower_cases(rc_lowering *x, const switch_plan *plan, guint next)
{
    CXCursor at = x->at;
    if (next == plan->cases->len) {
        lower_case(x, plan, plan->default_position);
    } else if (rc_enter(x, at)) {
        const switch_case *current = &g_array_index(plan->cases, switch_case, next);
        int line = x->line;
        rc_fork fork = rc_fork_open(x, (rc_operand){.number = current->test}, NULL);
        if (rc_fork_arm(x, &fork))
            lower_case(x, plan, current->position);
        x->line = line;
        if (rc_fork_arm(x, &fork))
            lower_cases(x, plan, next + 1);
        x->line = line;
        rc_fork_close(x, &fork);
        rc_leave(x, at);
    }
}

void rc_lower_switch(rc_lowering *x, CXCursor statement)
{
    rc_cursors parts = rc_cursor_children(x->arena, statement);
    const rc_expr *value = rc_lower_settled(x, parts.items[0]).number;
    switch_plan plan = {.statements = rc_arena_array(x->arena, sizeof(CXCursor)),
                        .cases = rc_arena_array(x->arena, sizeof(switch_case)),
                        .default_position = G_MAXUINT,
                        .value = value ? rc_emit_temporary(x, "selected", value) : NULL};
    CXCursor body = parts.items[parts.count - 1];
    rc_cursors children = body.kind == CXCursor_CompoundStmt ? rc_cursor_children(x->arena, body)
                                                             : (rc_cursors){&body, 1};
    for (int i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        while (child.kind == CXCursor_CaseStmt || child.kind == CXCursor_DefaultStmt) {
            rc_cursors label = rc_cursor_children(x->arena, child);
            if (child.kind == CXCursor_CaseStmt)
                add_case(x, &plan, label);
            else
                plan.default_position = plan.statements->len;
            child = label.items[label.count - 1];
        }
        g_array_append_val(plan.statements, child);
    }

    const rc_join *outer_break = x->in.break_to, *end = rc_join_create(x, "switch");
    GPtrArray *outer = rc_begin_list(x);
    x->in.break_to = end;
    lower_cases(x, &plan, 0);
    x->in.break_to = outer_break;
    rc_flow_block(x, end, rc_end_list(x, outer));
}

static bool is_argument(const rc_lowering *x, rc_operand value, guint *position)
{
    return value.number &&
           g_ptr_array_find(x->arguments, rc_algebra_unwidened(value.number)->variable, position);
}

/* `argc > 1 ? atoi(argv[1]) : 1000` is a size with a default. */
static rc_operand outside_choice(rc_lowering *x, const rc_operand *values)
{
    for (int arm = 0; arm < 2; arm++) {
        guint position = 0;
        const rc_expr *other = values[1 - arm].number;
        if (!is_argument(x, values[arm], &position))
            continue;
        rc_variable *argument = x->arguments->pdata[position];
        if (other && other->kind == RC_EXPR_CONSTANT)
            argument->initial = rc_expr_cast(x->arena, argument->type, other, false);
        return values[arm];
    }
    return (rc_operand){0};
}

rc_operand rc_lower_conditional(rc_lowering *x, CXCursor expression)
{
    rc_cursors parts = rc_cursor_operands(x->arena, expression);
    CXType type = rc_ctype_of(expression);
    rc_fork fork = rc_fork_open(x, rc_lower_condition(x, parts.items[0]), NULL);
    const rc_place *result = NULL;
    if (type.kind != CXType_Void)
        result =
            rc_place_create(x, RC_PLACE_OBJECT,
                            rc_object_create(x, rc_origin_local(x, "chosen", true), type, NULL));

    rc_operand values[2] = {{0}};
    bool pure = type.kind != CXType_Complex;
    rc_selector *last_selector = x->last_selector;
    for (int arm = 0; arm < 2; arm++) {
        if (!rc_fork_arm(x, &fork))
            continue;
        values[arm] = rc_lower_settled(x, parts.items[1 + arm]);
        pure &= x->in.out->len == 0 && !values[arm].place && x->reach == RC_REACHABLE;
        if (result && !(pure && !fork.condition.number))
            rc_store(x, result, type, RC_OP_NONE, values[arm]);
    }
    if (!pure || !result) {
        rc_fork_close(x, &fork);
        return result ? rc_load(x, result, type) : (rc_operand){0};
    }

    x->in.out = fork.outer;
    x->last_selector = last_selector;
    if (!fork.condition.number)
        return outside_choice(x, values);
    const rc_expr *chosen = NULL;
    if (certain_arm(&fork) >= 0)
        chosen = values[certain_arm(&fork)].number;
    else if (values[0].number && values[1].number)
        chosen =
            rc_expr_select(x->arena, fork.condition.number, values[0].number, values[1].number);
    if (!chosen)
        return (rc_operand){0};
    rc_type wanted = rc_type_common(result->object->variable->type, RC_I32);
    return (rc_operand){
        .number = rc_algebra_tidy(x->arena, rc_expr_cast(x->arena, wanted, chosen, false))};
}

rc_operand rc_lower_logical(rc_lowering *x, rc_operator op, CXCursor left, CXCursor right)
{
    const rc_expr *first = rc_lower_condition(x, left).number;
    const rc_expr *goes_on = first && op == RC_OP_OR ? rc_algebra_not(x->arena, first) : first;
    rc_fork fork = rc_fork_open(x, (rc_operand){.number = goes_on}, NULL);
    const rc_expr *second = rc_fork_arm(x, &fork) ? rc_lower_condition(x, right).number : first;
    if (x->in.out->len == 0 && x->reach == RC_REACHABLE) {
        x->in.out = fork.outer;
        return (rc_operand){
            .number = first && second ? rc_algebra_binary(x->arena, op, first, second) : NULL};
    }
    const rc_expr *result = rc_code_temporary(&x->code, "holds", RC_I32, x->line);
    if (second)
        rc_emit_assign(x, result,
                       rc_algebra_not(x->arena, rc_expr_unary(x->arena, RC_OP_NOT, second)));
    rc_fork_arm(x, &fork);
    rc_emit_assign(x, result, rc_algebra_int(x->arena, op == RC_OP_OR));
    rc_fork_close(x, &fork);
    return (rc_operand){.number = first && second ? result : NULL};
}
