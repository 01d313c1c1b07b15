/* Follows values forwards: what changes with which loop, what depends on data, and so which blocks
 * can be counted exactly and which must be sampled. */
#include "model/workload/builder.h"

typedef struct {
    rc_graph *graph;
    GPtrArray **sets; /**< By slot: of rc_node *, its sets and the loops that count with it. */
    bool *written;    /**< By variable id: arrays that the program changes. */
    bool *jagged;     /**< By node id: sampled, or periodic in a counter, so no polynomial fits. */
    bool changed;
} variation;

static void raise_flag(variation *v, bool *flag, bool value)
{
    v->changed |= value && !*flag;
    *flag |= value;
}

static bool loop_contains(const rc_loop *loop, const rc_block *block)
{
    return rc_block_contains(loop->node->body, block);
}

/* Whether `value` is the slot's own value plus terms. */
static bool adds_to(const rc_node *value, int slot)
{
    while (value->kind == RC_NODE_CAST &&
           rc_type_is_real(value->type) == rc_type_is_real(value->args[0]->type))
        value = value->args[0];
    if (value->kind == RC_NODE_GET)
        return value->slot == slot;
    if (value->kind != RC_NODE_OPERATOR || (value->op != RC_OP_ADD && value->op != RC_OP_SUBTRACT))
        return false;
    const rc_node *left = value->args[0], *right = value->args[1];
    if (value->op == RC_OP_ADD && right->kind == RC_NODE_GET && right->slot == slot)
        return left != right;
    return adds_to(left, slot);
}

static void classify_carried(const variation *v, const rc_loop *loop, rc_carried *carried)
{
    const GPtrArray *sets = v->sets[carried->slot];
    carried->additive = true;
    for (guint i = 0; i < sets->len; i++) {
        const rc_node *set = g_ptr_array_index(sets, i);
        if (!loop_contains(loop, set->block))
            continue;
        carried->additive &= set->kind == RC_NODE_SET && adds_to(set->args[0], carried->slot);
        carried->steers |= set->steers;
    }
}

static const rc_carried *find_carried(const rc_loop *loop, int slot)
{
    for (guint i = 0; loop && i < loop->carried->len; i++)
        if (g_array_index(loop->carried, rc_carried, i).slot == slot)
            return &g_array_index(loop->carried, rc_carried, i);
    return NULL;
}

/* Whether the slot is the counter of a loop around `loop`, so that no iteration of it changes that.
 */
static bool counts_outside(const rc_loop *loop, int slot)
{
    for (const rc_loop *outer = loop->parent; outer; outer = outer->parent)
        if (outer->counter && outer->counter_slot == slot)
            return true;
    return false;
}

/* A get inherits from every set that may reach it. */
static void inherit_from_sets(variation *v, rc_node *get)
{
    const GPtrArray *sets = v->sets[get->slot];
    const rc_region *region = get->block->region;
    uint32_t loops = 0;
    for (const rc_loop *loop = get->block->loop; loop; loop = loop->parent) {
        if (find_carried(loop, get->slot)) {
            loops |= 1U << loop->depth;
            raise_flag(v, &get->sampled,
                       loop->node->body->region && !counts_outside(loop, get->slot));
        }
    }
    for (guint i = 0; i < sets->len; i++) {
        const rc_node *set = g_ptr_array_index(sets, i);
        const rc_block *block = set->kind == RC_NODE_SET ? set->block : set->body;
        bool inside = region && block->region == region;
        if (block->region && block->region->kernel && !inside) {
            raise_flag(v, &get->unknown,
                       set->kind == RC_NODE_SET && find_carried(block->loop, get->slot));
            continue;
        }
        raise_flag(v, &get->unknown, set->unknown);
        loops |= set->loops;
        if (set->kind == RC_NODE_LOOP && loop_contains(set->loop, get->block))
            loops |= set->loop->counter->loops;
        for (const rc_block *b = block; b->owner && !rc_block_contains(b, get->block);
             b = b->parent) {
            loops |= b->owner->loops;
            raise_flag(v, &get->sampled, inside && b->owner->sampled);
            raise_flag(v, &v->jagged[get->id],
                       inside && (!b->counted || b->owner->kind == RC_NODE_LOOP));
        }
        raise_flag(v, &get->sampled, inside && set->sampled);
        raise_flag(v, &v->jagged[get->id], inside && v->jagged[set->id]);
        if (block->region && !inside && get->steers)
            block->region->steers_later = true;
    }
    loops &= get->block->loop ? (2U << get->block->loop->depth) - 1 : 0;
    v->changed |= (loops & ~get->loops) != 0;
    get->loops |= loops;
}

static bool is_periodic(const rc_node *node)
{
    return node->kind == RC_NODE_CALL || node->op == RC_OP_REMAINDER ||
           (node->op >= RC_OP_BIT_AND && node->op <= RC_OP_BIT_XOR);
}

static void inherit_from_arguments(variation *v, rc_node *node)
{
    const rc_region *region = node->block->region;
    for (int i = 0; i < 3; i++) {
        const rc_node *argument = node->args[i];
        if (!argument)
            continue;
        node->loops |= argument->loops;
        raise_flag(v, &node->sampled, argument->sampled);
        raise_flag(v, &node->unknown, argument->unknown);
        raise_flag(v, &v->jagged[node->id], v->jagged[argument->id]);
    }
    if (node->kind == RC_NODE_COUNTER) {
        const rc_node *loop = node->loop->node;
        node->loops |= loop->args[0]->loops | loop->args[2]->loops | 1U << node->loop->depth;
        raise_flag(v, &node->sampled, loop->args[0]->sampled);
    }
    if (node->access || node->kind == RC_NODE_OPAQUE) {
        const rc_variable *array = node->access ? node->access->array : NULL;
        raise_flag(v, &node->sampled, region != NULL);
        raise_flag(v, &node->unknown,
                   !array ||
                       (v->written[array->id] && array->contents.kind == RC_CONTENTS_DEFAULT));
    }
    const rc_loop *outside = region ? region->node->block->loop : NULL;
    uint32_t own_loops = node->loops >> (outside ? outside->depth + 1 : 0);
    raise_flag(v, &v->jagged[node->id],
               node->sampled || (region && own_loops && is_periodic(node)));
}

/* Whether a jump before `scope`, out of the same block, happens a number of times only sampled. */
static bool follows_sampled_jump(const rc_graph *graph, const rc_block *scope)
{
    for (int id = scope->parent->id + 1; id < scope->id; id++) {
        const rc_block *block = rc_graph_block(graph, id);
        for (guint i = 0; i < block->steps->len && !block->counted; i++) {
            const rc_node *node = g_ptr_array_index(block->steps, i);
            if (node->kind == RC_NODE_JUMP &&
                (!node->target || node->target->block->depth < scope->parent->depth))
                return true;
        }
    }
    return false;
}

static bool is_counted(const variation *v, const rc_block *block)
{
    const rc_node *owner = block->owner;
    if (!block->region || !(owner->region || block->parent->counted) || v->jagged[owner->id])
        return false;
    if (owner->kind == RC_NODE_LOOP)
        return owner->loop->counter && !owner->loop->trips && owner->loop->exits->len == 0;
    if (owner->kind == RC_NODE_SCOPE && !owner->stmt)
        return !follows_sampled_jump(v->graph, block);
    return !owner->odds;
}

static bool is_linear(const rc_node *node)
{
    const rc_loop *loop = node->block->loop;
    if (!loop || rc_type_is_real(node->type))
        return false;
    if (node->kind == RC_NODE_GET) {
        const rc_carried *carried = find_carried(loop, node->slot);
        return carried && carried->additive;
    }
    int varying = 0;
    for (int i = 0; i < 3; i++) {
        const rc_node *argument = node->args[i];
        if (argument && loop_contains(loop, argument->block)) {
            if (!argument->linear || (i == 1 && node->op == RC_OP_SHIFT_LEFT))
                return false;
            varying++;
        }
    }
    if (node->kind != RC_NODE_OPERATOR)
        return node->kind == RC_NODE_COUNTER || node->kind == RC_NODE_CAST;
    return node->op == RC_OP_ADD || node->op == RC_OP_SUBTRACT || node->op == RC_OP_NEGATE ||
           ((node->op == RC_OP_MULTIPLY || node->op == RC_OP_SHIFT_LEFT) && varying == 1);
}

/* The loops whose iterations this node makes differ, in their work or in their strides. */
static uint32_t shaped_loops(const rc_node *node)
{
    if (node->kind == RC_NODE_LOOP)
        return node->loops | (node->loop->trips ? node->loop->trips->loops : 0);
    if (node->kind == RC_NODE_IF || node->kind == RC_NODE_STEP)
        return node->loops;
    if (node->kind == RC_NODE_KERNEL && node->stmt->kernel->counts)
        return UINT32_MAX;
    bool scales = node->op >= RC_OP_MULTIPLY && node->op <= RC_OP_BIT_XOR;
    if (node->steers && node->kind == RC_NODE_OPERATOR && scales && node->args[0]->loops &&
        node->args[1]->loops)
        return MIN(node->args[0]->loops, node->args[1]->loops);
    return 0;
}

static void mark_shapes(rc_node *node)
{
    uint32_t shaped = shaped_loops(node);
    rc_region *region = node->block->region;
    for (rc_loop *loop = node->block->loop; loop; loop = loop->parent) {
        bool affects = shaped >> loop->depth & 1;
        loop->shapes |= affects;
        loop->branches |= affects && node->kind == RC_NODE_IF && !region && !node->unknown;
    }
    if (region && node->steers && node->sampled)
        region->sampled = true;
}

static void index_writes(rc_arena *arena, variation *v)
{
    const rc_graph *graph = v->graph;
    for (int slot = 0; slot < graph->slot_count; slot++)
        v->sets[slot] = rc_arena_pointers(arena);
    for (guint id = 0; id < graph->nodes->len; id++) {
        rc_node *node = rc_graph_node(graph, id);
        if (node->kind == RC_NODE_SET)
            g_ptr_array_add(v->sets[node->slot], node);
        if (node->kind == RC_NODE_LOOP && node->loop->counter)
            g_ptr_array_add(v->sets[node->loop->counter_slot], node);
        if (node->access && node->kind != RC_NODE_LOAD)
            v->written[node->access->array->id] = true;
    }
}

void rc_graph_mark_variation(rc_arena *arena, rc_graph *graph)
{
    variation v = {.graph = graph,
                   .sets = RC_NEW(arena, GPtrArray *, graph->slot_count),
                   .written = RC_NEW(arena, bool, graph->descriptor->variables->len),
                   .jagged = RC_NEW(arena, bool, graph->nodes->len)};
    index_writes(arena, &v);
    for (guint id = 0; id < graph->loops->len; id++) {
        const rc_loop *loop = g_ptr_array_index(graph->loops, id);
        for (guint i = 0; i < loop->carried->len; i++)
            classify_carried(&v, loop, &g_array_index(loop->carried, rc_carried, i));
    }
    /* Every flag only rises, and `counted` only falls, so this settles. */
    do {
        v.changed = false;
        for (guint id = 0; id < graph->blocks->len; id++)
            rc_graph_block(graph, (int)id)->counted =
                is_counted(&v, rc_graph_block(graph, (int)id));
        for (guint id = 0; id < graph->nodes->len; id++) {
            rc_node *node = rc_graph_node(graph, id);
            if (node->kind == RC_NODE_GET)
                inherit_from_sets(&v, node);
            inherit_from_arguments(&v, node);
        }
    } while (v.changed);
    for (guint id = 0; id < graph->nodes->len; id++) {
        rc_node *node = rc_graph_node(graph, id);
        node->linear = is_linear(node);
        mark_shapes(node);
    }
}
