#include "model/workload/builder.h"

#include <string.h>

typedef struct {
    rc_type type;
    const rc_variable *variable; /**< NULL for a temporary. */
    rc_node *value;              /**< What it holds, for as long as `valid_in` stays open. */
    const rc_block *valid_in;
    GPtrArray *definers; /**< Blocks that always assign it, outermost first. */
} slot_state;

typedef struct {
    int64_t key[8];
    rc_node *node;
    const rc_block *valid_in;
} known_value;

static guint hash_known(gconstpointer data)
{
    const known_value *value = data;
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(value->key); i++)
        hash = (hash ^ (uint64_t)value->key[i]) * 0x9e3779b97f4a7c15U + 1;
    return (guint)(hash >> 32);
}

static gboolean equal_known(gconstpointer a, gconstpointer b)
{
    const known_value *left = a, *right = b;
    return memcmp(left->key, right->key, sizeof left->key) == 0;
}

static bool is_open(const rc_block *block)
{
    return block && block->end == 0;
}

static slot_state *slot_at(const rc_builder *b, int slot)
{
    return &g_array_index(b->slots, slot_state, slot);
}

static bool loop_writes(const rc_builder *b, const rc_loop *loop, const rc_variable *variable)
{
    const guint8 *written = g_ptr_array_index(b->written, loop->id);
    return !variable || written[variable->id];
}

static rc_block *enter_block(rc_builder *b, rc_node *owner)
{
    rc_block *block = RC_NEW(b->arena, rc_block, 1);
    block->id = (int)b->graph->blocks->len;
    block->owner = owner;
    block->nodes = rc_arena_pointers(b->arena);
    block->steps = rc_arena_pointers(b->arena);
    if (owner) {
        block->parent = owner->block;
        block->depth = block->parent->depth + 1;
        block->loop = block->parent->loop;
        block->region = owner->region ? owner->region : block->parent->region;
    }
    g_ptr_array_add(b->graph->blocks, block);
    b->block = block;
    return block;
}

void rc_builder_init(rc_builder *b, rc_arena *arena, const rc_descriptor *descriptor)
{
    rc_graph *graph = RC_NEW(arena, rc_graph, 1);
    graph->descriptor = descriptor;
    graph->nodes = rc_arena_pointers(arena);
    graph->blocks = rc_arena_pointers(arena);
    graph->loops = rc_arena_pointers(arena);
    graph->regions = rc_arena_pointers(arena);
    graph->stmt_blocks = RC_NEW(arena, const rc_block *, descriptor->stmt_count);
    *b = (rc_builder){
        .arena = arena,
        .graph = graph,
        .known = g_hash_table_new_full(hash_known, equal_known, g_free, NULL),
        .slots = rc_arena_array(arena, sizeof(slot_state)),
        .written = rc_arena_pointers(arena),
        .versions = RC_NEW(arena, int, descriptor->variables->len),
        .promotions = rc_arena_array(arena, sizeof(rc_promotion)),
    };
    for (guint id = 0; id < descriptor->variables->len; id++) {
        const rc_variable *variable = rc_descriptor_variable(descriptor, id);
        rc_builder_slot(b, variable->type, variable);
    }
    graph->root = enter_block(b, NULL);
}

void rc_builder_clear(rc_builder *b)
{
    g_hash_table_destroy(b->known);
}

static rc_node *create_node(rc_builder *b, const rc_node *fields, rc_block *block)
{
    rc_node *node = rc_arena_copy(b->arena, fields, 1, sizeof *fields);
    node->id = (int)b->graph->nodes->len;
    node->line = b->line;
    node->block = block;
    g_ptr_array_add(b->graph->nodes, node);
    return node;
}

static rc_node *append_node(rc_builder *b, const rc_node *fields, rc_block *block)
{
    rc_node *node = create_node(b, fields, block);
    g_ptr_array_add(block->nodes, node);
    return node;
}

rc_node *rc_builder_effect(rc_builder *b, rc_node node)
{
    return append_node(b, &node, b->block);
}

/* Whether a compiler would run it even where the source might not. */
static bool is_speculable(const rc_node *node)
{
    return node->kind != RC_NODE_LOAD && node->kind != RC_NODE_CALL && node->op != RC_OP_DIVIDE &&
           node->op != RC_OP_REMAINDER;
}

/* The block around the outermost loop that changes neither the arguments nor `source`. */
static rc_block *hoisted_block(const rc_builder *b, const rc_node *node, const rc_variable *source)
{
    int depth = 0;
    for (int i = 0; i < 3; i++)
        if (node->args[i])
            depth = MAX(depth, node->args[i]->block->depth);
    rc_block *best = b->block;
    for (rc_block *block = b->block; block->depth > depth; block = block->parent) {
        rc_node_kind kind = block->owner->kind;
        if (kind == RC_NODE_KERNEL || kind == RC_NODE_CRITICAL ||
            (kind == RC_NODE_IF && !is_speculable(node)))
            break;
        if (kind != RC_NODE_LOOP)
            continue;
        if (source && loop_writes(b, block->loop, source))
            break;
        best = block->parent;
    }
    return best;
}

static known_value key_of(const rc_node *node)
{
    known_value value = {.key = {node->kind, node->type * 64 + node->op, node->value.integer,
                                 (intptr_t)node->builtin}};
    for (int i = 0; i < 3; i++)
        value.key[4 + i] = node->args[i] ? node->args[i]->id : -1;
    if ((node->op == RC_OP_ADD || node->op == RC_OP_MULTIPLY) && value.key[4] > value.key[5]) {
        int64_t first = value.key[4];
        value.key[4] = value.key[5];
        value.key[5] = first;
    }
    return value;
}

static rc_node *recall(const rc_builder *b, const known_value *key)
{
    const known_value *found = g_hash_table_lookup(b->known, key);
    return found && is_open(found->valid_in) ? found->node : NULL;
}

static void remember(rc_builder *b, known_value key, rc_node *node, const rc_block *valid_in)
{
    key.node = node;
    key.valid_in = valid_in;
    g_hash_table_add(b->known, g_memdup2(&key, sizeof key));
}

rc_node *rc_builder_value(rc_builder *b, rc_node node)
{
    known_value key = key_of(&node);
    rc_node *found = recall(b, &key);
    if (found)
        return found;
    rc_block *block =
        node.kind == RC_NODE_CONSTANT ? b->graph->root : hoisted_block(b, &node, NULL);
    found = append_node(b, &node, block);
    remember(b, key, found, block);
    return found;
}

rc_node *rc_builder_open(rc_builder *b, rc_node node)
{
    rc_node *owner = create_node(b, &node, b->block);
    owner->body = enter_block(b, owner);
    return owner;
}

rc_loop *rc_builder_open_loop(rc_builder *b, rc_node node, const guint8 *written)
{
    rc_loop *loop = RC_NEW(b->arena, rc_loop, 1);
    loop->id = (int)b->graph->loops->len;
    loop->parent = b->block->loop;
    loop->depth = loop->parent ? loop->parent->depth + 1 : 0;
    loop->innermost = true;
    loop->carried = rc_arena_array(b->arena, sizeof(rc_carried));
    loop->exits = rc_arena_pointers(b->arena);
    if (loop->parent)
        loop->parent->innermost = false;
    g_ptr_array_add(b->graph->loops, loop);
    g_ptr_array_add(b->written, (gpointer)written);

    node.loop = loop;
    loop->node = rc_builder_open(b, node);
    b->block->loop = loop;
    for (guint slot = 0; slot < b->slots->len; slot++)
        if (loop_writes(b, loop, slot_at(b, (int)slot)->variable))
            slot_at(b, (int)slot)->value = NULL;
    for (guint id = 0; id < b->graph->descriptor->variables->len; id++)
        b->versions[id] += written[id];
    return loop;
}

/* The innermost block still open that always assigns the slot. */
static const rc_block *definer(const slot_state *slot)
{
    for (guint i = slot->definers->len; i-- > 0;)
        if (is_open(g_ptr_array_index(slot->definers, i)))
            return g_ptr_array_index(slot->definers, i);
    return NULL;
}

/* What both sides of an if assign, the block around it assigns. */
static void merge_definitions(rc_builder *b, const rc_node *branch)
{
    for (guint slot = 0; slot < b->slots->len; slot++) {
        GPtrArray *definers = slot_at(b, (int)slot)->definers;
        if (g_ptr_array_find(definers, branch->body, NULL) &&
            g_ptr_array_find(definers, branch->otherwise, NULL))
            g_ptr_array_add(definers, branch->block);
    }
}

void rc_builder_close(rc_builder *b, const rc_block *block)
{
    while (b->block != block) {
        rc_block *closing = b->block;
        closing->end = (int)b->graph->blocks->len;
        b->block = closing->parent;
        if (!closing->owner)
            return;
        g_ptr_array_add(closing->parent->nodes, closing->owner);
        if (closing == closing->owner->otherwise)
            merge_definitions(b, closing->owner);
    }
}

void rc_builder_open_otherwise(rc_builder *b, rc_node *branch)
{
    rc_builder_close(b, branch->body);
    branch->body->end = (int)b->graph->blocks->len;
    branch->otherwise = enter_block(b, branch);
}

int rc_builder_slot(rc_builder *b, rc_type type, const rc_variable *array)
{
    slot_state slot = {.type = type, .variable = array, .definers = rc_arena_pointers(b->arena)};
    g_array_append_val(b->slots, slot);
    return b->graph->slot_count++;
}

static void note_carried(rc_loop *loop, int slot, rc_type type)
{
    for (guint i = 0; i < loop->carried->len; i++)
        if (g_array_index(loop->carried, rc_carried, i).slot == slot)
            return;
    rc_carried carried = {.slot = slot, .type = type};
    g_array_append_val(loop->carried, carried);
}

rc_node *rc_builder_get(rc_builder *b, int slot)
{
    slot_state *state = slot_at(b, slot);
    if (state->value && is_open(state->valid_in))
        return state->value;
    const rc_block *defined = definer(state);
    for (rc_loop *loop = b->block->loop; loop; loop = loop->parent) {
        if (defined && defined->depth >= loop->node->body->depth)
            break;
        if (loop_writes(b, loop, state->variable))
            note_carried(loop, slot, state->type);
    }
    rc_node node = {.kind = RC_NODE_GET, .type = state->type, .slot = slot};
    rc_block *block = state->variable ? hoisted_block(b, &node, state->variable) : b->block;
    state->value = append_node(b, &node, block);
    state->valid_in = block;
    return state->value;
}

void rc_builder_define(rc_builder *b, int slot, rc_node *value)
{
    slot_state *state = slot_at(b, slot);
    state->value = value;
    state->valid_in = b->block;
    if (definer(state) != b->block)
        g_ptr_array_add(state->definers, b->block);
}

void rc_builder_set(rc_builder *b, int slot, rc_node *value)
{
    rc_builder_effect(
        b, (rc_node){.kind = RC_NODE_SET, .type = value->type, .slot = slot, .args = {value}});
    rc_builder_define(b, slot, value);
}

static void note_write(rc_builder *b, const rc_variable *array)
{
    const rc_descriptor *descriptor = b->graph->descriptor;
    b->versions[array->id]++;
    if (b->aliasing && array->may_alias)
        for (guint id = 0; id < descriptor->variables->len; id++)
            b->versions[id] += rc_descriptor_variable(descriptor, id)->may_alias;
}

static known_value key_of_element(const rc_builder *b, const rc_node *node, const rc_expr *target)
{
    known_value key = key_of(&(rc_node){.kind = RC_NODE_LOAD,
                                        .args = {node->args[0], node->args[1]},
                                        .value.integer = target->variable->id});
    key.key[3] = (intptr_t)target->field;
    key.key[7] = b->versions[target->variable->id];
    return key;
}

rc_node *rc_builder_access(rc_builder *b, rc_node node, const rc_expr *target)
{
    bool load = node.kind == RC_NODE_LOAD;
    if (!load)
        note_write(b, target->variable);
    known_value key = key_of_element(b, &node, target);
    rc_node *found = load ? recall(b, &key) : NULL;
    if (found)
        return found;

    rc_block *block = load ? hoisted_block(b, &node, target->variable) : b->block;
    rc_node *added = append_node(b, &node, block);
    added->access = RC_NEW(b->arena, rc_access, 1);
    *added->access = (rc_access){.id = -1,
                                 .node = added,
                                 .array = target->variable,
                                 .field = target->field,
                                 .bytes = rc_type_bytes(target->type),
                                 .source_block = b->block};
    if (node.kind != RC_NODE_ATOMIC)
        remember(b, key, load ? added : node.args[2], block);
    return added;
}

void rc_builder_forget(rc_builder *b)
{
    for (guint id = 0; id < b->graph->descriptor->variables->len; id++)
        b->versions[id]++;
}
