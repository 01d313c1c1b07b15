/* Follows values backwards from their uses: what is live, what steers, what only forms addresses.
 */
#include "model/workload/builder.h"

static bool has_effect(const rc_node *node)
{
    return node->kind >= RC_NODE_STORE || node->kind == RC_NODE_OPAQUE;
}

/* Spreads `marks`, by node id, to every argument of a marked value, and through `slots` from a get
 * to the sets. The arguments of effects are left to the caller. */
static void spread_backwards(const rc_graph *graph, bool *marks, bool *slots)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (guint id = graph->nodes->len; id-- > 0;) {
            const rc_node *node = rc_graph_node(graph, id);
            marks[id] |= node->kind == RC_NODE_SET && slots[node->slot];
            if (!marks[id] || has_effect(node))
                continue;
            if (node->kind == RC_NODE_GET && !slots[node->slot])
                changed = slots[node->slot] = true;
            for (int i = 0; i < 3; i++)
                if (node->args[i])
                    marks[node->args[i]->id] = true;
        }
    }
}

static void mark(bool *marks, const rc_node *node)
{
    if (node)
        marks[node->id] = true;
}

static void mark_live(rc_arena *arena, const rc_graph *graph)
{
    bool *marks = RC_NEW(arena, bool, graph->nodes->len);
    bool *slots = RC_NEW(arena, bool, graph->slot_count);
    for (guint id = 0; id < graph->descriptor->variables->len; id++)
        slots[id] = rc_descriptor_variable(graph->descriptor, id)->scope == RC_SCOPE_GLOBAL;
    for (guint id = 0; id < graph->nodes->len; id++) {
        const rc_node *node = rc_graph_node(graph, id);
        marks[id] |= has_effect(node) || node->live;
        for (int i = 0; i < 3 && has_effect(node); i++)
            mark(marks, node->args[i]);
        const rc_kernel *kernel = node->kind == RC_NODE_KERNEL ? node->stmt->kernel : NULL;
        for (int i = 0; kernel && i < kernel->reduction_count; i++)
            slots[kernel->reductions[i].variable->id] = true;
    }
    spread_backwards(graph, marks, slots);
    for (guint id = 0; id < graph->nodes->len; id++)
        rc_graph_node(graph, id)->live = marks[id];
}

/* A value only forms addresses if every user is a subscript, or itself only forms addresses. */
static void mark_index_only(rc_arena *arena, const rc_graph *graph)
{
    bool *computes = RC_NEW(arena, bool, graph->nodes->len);
    bool *slots = RC_NEW(arena, bool, graph->slot_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (guint id = graph->nodes->len; id-- > 0;) {
            rc_node *node = rc_graph_node(graph, id);
            computes[id] |= has_effect(node) || node->access || rc_type_is_real(node->type) ||
                            (node->kind == RC_NODE_SET && slots[node->slot]);
            node->index_only = node->live && !computes[id];
            if (!computes[id] || !node->live)
                continue;
            if (node->kind == RC_NODE_GET && !slots[node->slot])
                changed = slots[node->slot] = true;
            for (int i = node->access ? 2 : 0; i < 3; i++)
                mark(computes, node->args[i]);
        }
    }
}

static void mark_formula_slot(const rc_expr *expr, void *slots)
{
    if (expr->kind == RC_EXPR_SCALAR)
        ((bool *)slots)[expr->variable->id] = true;
}

static void mark_steering(rc_arena *arena, const rc_graph *graph)
{
    bool *marks = RC_NEW(arena, bool, graph->nodes->len);
    bool *slots = RC_NEW(arena, bool, graph->slot_count);
    for (guint id = 0; id < graph->nodes->len; id++) {
        const rc_node *node = rc_graph_node(graph, id);
        bool controls =
            node->kind == RC_NODE_LOOP || node->kind == RC_NODE_IF || node->kind == RC_NODE_STEP;
        for (int i = 0; i < (controls ? 3 : node->access && node->live ? 2 : 0); i++)
            mark(marks, node->args[i]);
        mark(marks, node->odds);
        if (node->kind == RC_NODE_LOOP)
            mark(marks, node->loop->trips);
        if (node->kind == RC_NODE_KERNEL)
            rc_stmt_walk_exprs(node->stmt, mark_formula_slot, slots);
        if ((node->op == RC_OP_DIVIDE || node->op == RC_OP_REMAINDER) &&
            node->kind == RC_NODE_OPERATOR && !rc_type_is_real(node->type))
            mark(marks, node->args[1]);
    }
    spread_backwards(graph, marks, slots);
    for (guint id = 0; id < graph->nodes->len; id++)
        rc_graph_node(graph, id)->steers = marks[id];
}

static void mark_exact(const rc_graph *graph)
{
    for (guint id = graph->nodes->len; id-- > 0;) {
        rc_node *node = rc_graph_node(graph, id);
        bool passes = node->exact && (node->kind == RC_NODE_CAST ||
                                      (node->op >= RC_OP_ADD && node->op <= RC_OP_MULTIPLY));
        int count = node->access ? 2 : passes || node->kind == RC_NODE_LOOP ? 3 : 0;
        for (int i = 0; i < count; i++)
            if (node->args[i] && !rc_type_is_real(node->args[i]->type))
                node->args[i]->exact = true;
    }
}

/* A sum absorbs one product of its own block. A product is gone once all its users absorb it. */
static void mark_fused(rc_arena *arena, const rc_graph *graph)
{
    bool *needed = RC_NEW(arena, bool, graph->nodes->len);
    for (guint id = 0; id < graph->nodes->len; id++) {
        const rc_node *node = rc_graph_node(graph, id);
        bool absorbs =
            node->kind == RC_NODE_OPERATOR && (node->op == RC_OP_ADD || node->op == RC_OP_SUBTRACT);
        for (int i = 0; i < 3 && node->live; i++) {
            const rc_node *argument = node->args[i];
            if (absorbs && argument && argument->op == RC_OP_MULTIPLY &&
                argument->block->loop == node->block->loop && !needed[argument->id])
                absorbs = false;
            else
                mark(needed, argument);
        }
    }
    for (guint id = 0; id < graph->nodes->len; id++) {
        rc_node *node = rc_graph_node(graph, id);
        node->fused = node->kind == RC_NODE_OPERATOR && node->op == RC_OP_MULTIPLY &&
                      rc_type_is_real(node->type) && node->live && !needed[id];
    }
}

static void note_input(rc_region *region, const rc_node *node)
{
    if (!g_ptr_array_find(region->inputs, node, NULL))
        g_ptr_array_add(region->inputs, (gpointer)node);
}

/* Lists the nodes that the analysis runs, and each region's accesses and inputs. */
static void collect_steps(rc_block *block)
{
    for (guint i = 0; i < block->nodes->len; i++) {
        rc_node *node = rc_block_node(block, i);
        rc_region *region = node->region ? node->region : block->region;
        bool divides = node->kind == RC_NODE_OPERATOR && !rc_type_is_real(node->type) &&
                       (node->op == RC_OP_DIVIDE || node->op == RC_OP_REMAINDER);
        if (!node->steers && !divides && !(node->live && node->kind >= RC_NODE_LOAD))
            continue;
        g_ptr_array_add(block->steps, node);
        if (region && node->access) {
            node->access->id = (int)region->accesses->len;
            g_ptr_array_add(region->accesses, node->access);
        }
        if (region && node->kind == RC_NODE_GET)
            note_input(region, node);
        for (int k = 0; region && k < 3; k++)
            if (node->args[k] && node->args[k]->steers && !node->args[k]->block->region)
                note_input(region, node->args[k]);
        if (node->body)
            collect_steps(node->body);
        if (node->otherwise)
            collect_steps(node->otherwise);
    }
}

void rc_graph_annotate(rc_arena *arena, rc_graph *graph)
{
    mark_live(arena, graph);
    mark_index_only(arena, graph);
    mark_steering(arena, graph);
    mark_exact(graph);
    mark_fused(arena, graph);
    collect_steps(graph->root);
    rc_graph_mark_variation(arena, graph);
}
