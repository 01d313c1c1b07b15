/* Turns statements into the graph's blocks, loops and regions. */
#include <limits.h>
#include <string.h>

#include "model/support/error.h"
#include "model/workload/builder.h"
#include "model/workload/effects.h"

/* Where a break, continue or leave goes. */
typedef struct jump_target {
    const struct jump_target *outer;
    const char *label;
    const rc_node *on_leave; /**< For a labelled block. */
    const rc_node *on_break, *on_continue;
} jump_target;

typedef struct {
    rc_builder builder;
    const jump_target *targets;
    const rc_kernel *kernel;
    int jump_depth; /**< The shallowest block that a jump has reached since this was reset. */
    int too_deep_line;
} lowering;

static void lower_stmts(lowering *l, rc_stmts stmts);

static rc_region *create_region(rc_builder *b, const rc_kernel *kernel)
{
    rc_region *region = RC_NEW(b->arena, rc_region, 1);
    region->id = (int)b->graph->regions->len;
    region->kernel = kernel;
    region->name = kernel ? kernel->name : rc_arena_printf(b->arena, "serial_%d", b->line);
    region->ranges = rc_arena_pointers(b->arena);
    region->accesses = rc_arena_pointers(b->arena);
    region->inputs = rc_arena_pointers(b->arena);
    g_ptr_array_add(b->graph->regions, region);
    return region;
}

/* A stated quantity, which may be NULL. The program does not compute it, so it costs no flops. */
static rc_node *lower_formula(rc_builder *b, const rc_expr *formula)
{
    int flops = b->block->source_flops;
    rc_node *node = formula ? rc_lower_expr(b, formula) : NULL;
    b->block->source_flops = flops;
    return node;
}

static void add_jump(lowering *l, const rc_node *target, rc_node *value)
{
    rc_builder *b = &l->builder;
    rc_node *jump =
        rc_builder_effect(b, (rc_node){.kind = RC_NODE_JUMP, .target = target, .args = {value}});
    int depth = target ? target->block->depth : -1;
    for (rc_loop *loop = b->block->loop; loop && loop->node->block->depth >= depth;
         loop = loop->parent)
        g_ptr_array_add(loop->exits, jump);
    l->jump_depth = MIN(l->jump_depth, depth);
}

static const rc_node *find_target(const lowering *l, const rc_stmt *jump)
{
    for (const jump_target *t = l->targets; t; t = t->outer) {
        if (jump->kind == RC_STMT_LEAVE && t->label && strcmp(t->label, jump->label) == 0)
            return t->on_leave;
        if (jump->kind == RC_STMT_BREAK && t->on_break)
            return t->on_break;
        if (jump->kind == RC_STMT_CONTINUE && !t->label)
            return t->on_continue;
    }
    return NULL;
}

/* Jumps if `condition` is `sense`, with one test for each alternative: then each can be followed
 * towards its own end. What comes next is lowered into a new scope. */
static void add_exit(lowering *l, const rc_expr *condition, bool sense, const rc_expr *odds,
                     const rc_node *target)
{
    rc_builder *b = &l->builder;
    if (!odds && condition->op == RC_OP_NOT) {
        add_exit(l, condition->operands[0], !sense, NULL, target);
        return;
    }
    if (!odds && condition->op == (sense ? RC_OP_OR : RC_OP_AND)) {
        add_exit(l, condition->operands[0], sense, NULL, target);
        add_exit(l, condition->operands[1], sense, NULL, target);
        return;
    }
    rc_node *test = rc_lower_expr(b, condition);
    if (!odds && test->kind == RC_NODE_CONSTANT && (test->value.integer != 0) != sense)
        return;
    if (!sense)
        test = rc_builder_value(
            b,
            (rc_node){.kind = RC_NODE_OPERATOR, .type = RC_I32, .op = RC_OP_NOT, .args = {test}});
    rc_node fields = {.kind = RC_NODE_IF, .args = {test}, .odds_inverted = !sense};
    fields.odds = lower_formula(b, odds);
    const rc_node *branch = rc_builder_open(b, fields);
    add_jump(l, target, NULL);
    rc_builder_close(b, branch->block);
    rc_builder_open(b, (rc_node){.kind = RC_NODE_SCOPE});
}

static void lower_if(lowering *l, const rc_stmt *stmt)
{
    rc_builder *b = &l->builder;
    const rc_stmt *only = stmt->body.count == 1 ? stmt->body.items[0] : NULL;
    if (only && stmt->otherwise.count == 0 &&
        (only->kind == RC_STMT_BREAK || only->kind == RC_STMT_LEAVE)) {
        b->graph->stmt_blocks[only->id] = b->block;
        add_exit(l, stmt->condition, true, stmt->odds, find_target(l, only));
        return;
    }
    rc_node fields = {.kind = RC_NODE_IF, .stmt = stmt};
    fields.args[0] = rc_lower_expr(b, stmt->condition);
    fields.odds = lower_formula(b, stmt->odds);
    rc_node *branch = rc_builder_open(b, fields);
    lower_stmts(l, stmt->body);
    if (stmt->otherwise.count > 0) {
        rc_builder_open_otherwise(b, branch);
        lower_stmts(l, stmt->otherwise);
    }
    rc_builder_close(b, branch->block);
}

static bool is_reduced(const rc_kernel *kernel, const rc_variable *variable)
{
    for (int i = 0; i < kernel->reduction_count; i++)
        if (kernel->reductions[i].variable == variable)
            return true;
    return false;
}

static void lower_assignment(lowering *l, const rc_stmt *stmt)
{
    rc_builder *b = &l->builder;
    const rc_expr *target = stmt->target;
    if (stmt->atomic && l->kernel && !is_reduced(l->kernel, target->variable)) {
        rc_node node = rc_lower_address(b, RC_NODE_ATOMIC, target);
        node.op = stmt->op;
        node.args[2] = rc_lower_expr(b, stmt->value);
        rc_node *earlier = rc_builder_access(b, node, target);
        b->block->source_flops +=
            rc_type_is_real(target->type) && stmt->op >= RC_OP_ADD && stmt->op <= RC_OP_DIVIDE;
        if (stmt->capture)
            rc_builder_set(b, stmt->capture->id, earlier);
        return;
    }
    if (stmt->capture)
        rc_builder_set(b, stmt->capture->id, rc_lower_expr(b, target));
    rc_node *value = rc_lower_expr(b, rc_stmt_stored_value(b->arena, stmt));
    rc_promotion *promotion = rc_lower_promotion(b, target);
    if (target->kind == RC_EXPR_SCALAR) {
        rc_builder_set(b, target->variable->id, value);
    } else if (promotion) {
        promotion->source_block = b->block;
        rc_builder_set(b, promotion->slot, value);
    } else {
        rc_node node = rc_lower_address(b, RC_NODE_STORE, target);
        node.args[2] = value;
        rc_builder_access(b, node, target);
    }
}

static bool find_continue(const rc_stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == RC_STMT_CONTINUE;
    return stmt->kind != RC_STMT_FOR && stmt->kind != RC_STMT_WHILE && stmt->kind != RC_STMT_KERNEL;
}

static void lower_loop_body(lowering *l, const rc_stmt *stmt, const rc_loop *loop)
{
    rc_builder *b = &l->builder;
    jump_target target = {.outer = l->targets, .on_break = loop->node};
    bool continues = false;
    rc_stmts_walk(stmt->body, find_continue, &continues);
    if (continues)
        target.on_continue = rc_builder_open(b, (rc_node){.kind = RC_NODE_SCOPE, .stmt = stmt});
    l->targets = &target;
    lower_stmts(l, stmt->body);
    if (continues)
        rc_builder_close(b, target.on_continue->block);
    lower_stmts(l, stmt->next);
    l->targets = target.outer;
}

static rc_node lower_range(rc_builder *b, const rc_stmt *stmt, const rc_range *range)
{
    rc_node node = {.kind = RC_NODE_LOOP, .stmt = stmt};
    if (range) {
        node.args[0] = rc_lower_expr(b, range->from);
        node.args[1] = rc_lower_expr(b, range->to);
        node.args[2] = rc_lower_expr(b, range->step);
    }
    return node;
}

static rc_loop *open_loop(lowering *l, rc_node node, const rc_range *range, const guint8 *written)
{
    rc_builder *b = &l->builder;
    rc_loop *loop = rc_builder_open_loop(b, node, written);
    if (loop->depth >= RC_MAX_LOOP_DEPTH)
        l->too_deep_line = b->line;
    if (range) {
        loop->down = range->down;
        loop->counter_slot = range->counter->id;
        loop->counter = rc_builder_effect(
            b, (rc_node){.kind = RC_NODE_COUNTER, .type = range->counter->type, .loop = loop});
        rc_builder_define(b, loop->counter_slot, loop->counter);
    }
    return loop;
}

/* Loads into registers the elements that every iteration updates in place. */
static void promote_accumulators(rc_builder *b, const rc_stmt *loop, const rc_effects *effects)
{
    for (int i = 0; i < loop->body.count; i++) {
        const rc_expr *target = loop->body.items[i]->target;
        if (loop->body.items[i]->kind != RC_STMT_ASSIGN || target->kind != RC_EXPR_ELEMENT ||
            (b->aliasing && target->variable->may_alias) || rc_lower_promotion(b, target) ||
            !rc_effects_allow_promotion(effects, loop, target))
            continue;
        rc_promotion promotion = {.element = target,
                                  .slot = rc_builder_slot(b, target->type, target->variable)};
        rc_builder_set(b, promotion.slot, rc_lower_expr(b, target));
        g_array_append_val(b->promotions, promotion);
    }
}

static void store_accumulators(rc_builder *b, guint first)
{
    for (guint i = first; i < b->promotions->len; i++) {
        const rc_promotion *promotion = &g_array_index(b->promotions, rc_promotion, i);
        rc_node node = rc_lower_address(b, RC_NODE_STORE, promotion->element);
        node.args[2] = rc_builder_get(b, promotion->slot);
        rc_access *access = rc_builder_access(b, node, promotion->element)->access;
        if (promotion->source_block)
            access->source_block = promotion->source_block;
    }
    g_array_set_size(b->promotions, first);
}

static void lower_loop(lowering *l, const rc_stmt *stmt)
{
    rc_builder *b = &l->builder;
    const rc_range *range = stmt->kind == RC_STMT_FOR ? &stmt->range : NULL;
    rc_effects effects = rc_effects_of(b->arena, b->graph->descriptor, stmt, b->aliasing);
    rc_node node = lower_range(b, stmt, range);
    const rc_node *trips = lower_formula(b, stmt->trips);
    guint first_promotion = b->promotions->len;
    promote_accumulators(b, stmt, &effects);
    if (!b->block->region && !effects.has_kernel && !effects.has_link)
        node.region = create_region(b, NULL);

    rc_loop *loop = open_loop(l, node, range, effects.written);
    loop->trips = trips;
    if (node.region)
        node.region->node = loop->node;
    if (!range)
        add_exit(l, stmt->condition, false, stmt->odds, loop->node);
    lower_loop_body(l, stmt, loop);
    rc_builder_close(b, loop->node->block);
    if (range)
        rc_builder_define(b, loop->counter_slot, NULL);
    store_accumulators(b, first_promotion);
}

static void lower_kernel(lowering *l, const rc_stmt *stmt)
{
    rc_builder *b = &l->builder;
    const rc_kernel *kernel = stmt->kernel;
    rc_node *loops = RC_NEW(b->arena, rc_node, kernel->range_count);
    for (int i = 0; i < kernel->range_count; i++)
        loops[i] = lower_range(b, stmt, &kernel->ranges[i]);
    b->aliasing = kernel->block_rank > 0;
    rc_effects effects = rc_effects_of(b->arena, b->graph->descriptor, stmt, b->aliasing);

    rc_region *region = create_region(b, kernel);
    rc_builder_forget(b);
    region->node =
        rc_builder_open(b, (rc_node){.kind = RC_NODE_KERNEL, .stmt = stmt, .region = region});
    rc_loop *loop = NULL;
    for (int i = 0; i < kernel->range_count; i++) {
        loop = open_loop(l, loops[i], &kernel->ranges[i], effects.written);
        loop->parallel = true;
        g_ptr_array_add(region->ranges, loop);
    }
    l->kernel = kernel;
    if (loop)
        lower_loop_body(l, stmt, loop);
    l->kernel = NULL;
    b->aliasing = false;
    rc_builder_close(b, region->node->block);
}

/* A statement whose body simply runs: a labelled block, a critical section, or a step. */
static void lower_enclosure(lowering *l, const rc_stmt *stmt, rc_node_kind kind)
{
    rc_builder *b = &l->builder;
    if (kind == RC_NODE_CRITICAL)
        rc_builder_forget(b);
    const rc_node *node = rc_builder_open(b, (rc_node){.kind = kind, .stmt = stmt});
    jump_target target = {.outer = l->targets, .label = stmt->label, .on_leave = node};
    if (stmt->label)
        l->targets = &target;
    lower_stmts(l, stmt->body);
    l->targets = target.outer;
    rc_builder_close(b, node->block);
}

static void lower_stmt(lowering *l, const rc_stmt *stmt)
{
    rc_builder *b = &l->builder;
    switch (stmt->kind) {
    case RC_STMT_ASSIGN:
        lower_assignment(l, stmt);
        break;
    case RC_STMT_FOR:
    case RC_STMT_WHILE:
        lower_loop(l, stmt);
        break;
    case RC_STMT_IF:
        lower_if(l, stmt);
        break;
    case RC_STMT_BREAK:
    case RC_STMT_CONTINUE:
    case RC_STMT_LEAVE:
    case RC_STMT_RETURN:
        add_jump(l, find_target(l, stmt), stmt->value ? rc_lower_expr(b, stmt->value) : NULL);
        break;
    case RC_STMT_BLOCK:
        lower_enclosure(l, stmt, RC_NODE_SCOPE);
        break;
    case RC_STMT_CRITICAL:
        lower_enclosure(l, stmt, RC_NODE_CRITICAL);
        break;
    case RC_STMT_KERNEL:
        lower_kernel(l, stmt == b->graph->variant.kernel ? b->graph->variant.replacement : stmt);
        break;
    default:
        rc_builder_forget(b);
        rc_builder_effect(
            b,
            (rc_node){.kind = RC_NODE_STEP, .stmt = stmt, .args = {lower_formula(b, stmt->value)}});
        lower_stmts(l, stmt->body);
    }
}

static void lower_stmts(lowering *l, rc_stmts stmts)
{
    rc_builder *b = &l->builder;
    for (int i = 0; i < stmts.count && !l->too_deep_line; i++) {
        const rc_stmt *stmt = stmts.items[i];
        const rc_block *block = b->block;
        int outer_depth = l->jump_depth;
        l->jump_depth = INT_MAX;
        b->line = stmt->line;
        b->graph->stmt_blocks[stmt->id] = block;
        lower_stmt(l, stmt);
        if (l->jump_depth < block->depth && b->block == block && i + 1 < stmts.count)
            rc_builder_open(b, (rc_node){.kind = RC_NODE_SCOPE});
        l->jump_depth = MIN(l->jump_depth, outer_depth);
    }
}

static void narrow_to_single(const rc_graph *graph)
{
    for (guint id = 0; id < graph->nodes->len; id++) {
        rc_node *node = rc_graph_node(graph, id);
        for (int i = 0; i < 3; i++)
            if (node->args[i] && node->args[i]->kind == RC_NODE_CAST &&
                node->args[i]->type == RC_F32 && node->args[i]->args[0]->type == RC_F32)
                node->args[i] = node->args[i]->args[0];
        if (node->type != RC_F64)
            continue;
        node->type = RC_F32;
        if (node->access && !node->access->field)
            node->access->bytes = rc_type_bytes(RC_F32);
    }
}

/* The models relate regions, and the accesses of one region, to one another in pairs. */
static rc_status check_size(const rc_graph *graph, rc_error *err)
{
    static const guint most_regions = 1000, most_accesses = 4000;
    const char *source = graph->descriptor->source;
    if (graph->regions->len > most_regions)
        return RC_FAIL(err, RC_EINVAL,
                       "%s: more than the limit of %u kernels and serial loop nests; predict its "
                       "parts one by one",
                       source, most_regions);
    g_autofree guint *accesses = g_new0(guint, graph->regions->len);
    for (guint id = 0; id < graph->nodes->len; id++) {
        const rc_node *node = rc_graph_node(graph, id);
        const rc_region *region = node->block->region;
        if (node->access && region && ++accesses[region->id] > most_accesses)
            return RC_FAIL(err, RC_EINVAL,
                           "%s:%d: more than the limit of %u array accesses in one loop nest; "
                           "split it, or write a counts descriptor",
                           source, node->line, most_accesses);
    }
    return RC_OK;
}

rc_status rc_graph_build(rc_arena *arena, const rc_descriptor *descriptor,
                         const rc_variant *variant, rc_graph **out, rc_error *err)
{
    lowering l = {.jump_depth = INT_MAX};
    rc_builder_init(&l.builder, arena, descriptor);
    l.builder.graph->variant = *variant;
    lower_stmts(&l, descriptor->steps);
    rc_builder_close(&l.builder, NULL);
    rc_builder_clear(&l.builder);
    if (l.too_deep_line)
        return RC_FAIL(err, RC_EINVAL, "%s:%d: loops are nested more than %d deep",
                       descriptor->source, l.too_deep_line, RC_MAX_LOOP_DEPTH);
    rc_status status = check_size(l.builder.graph, err);
    if (status != RC_OK)
        return status;
    if (variant->single_precision)
        narrow_to_single(l.builder.graph);
    rc_graph_annotate(arena, l.builder.graph);
    *out = l.builder.graph;
    return RC_OK;
}
