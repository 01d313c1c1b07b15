#include "model/predict/cpu/code.h"

#include <math.h>

#include "model/predict/cpu/idiom.h"
#include "model/predict/cpu/vectorise.h"

enum {
    MOST_UNROLLED_TRIPS = 16,         /**< GCC's max-completely-peel-times. */
    MOST_UNROLLED_INSTRUCTIONS = 200, /**< GCC's max-completely-peeled-insns. */
    MOST_CONDITIONAL_MOVES = 4,
};

void rc_code_walk(const rc_code *code, const rc_block *block,
                  void (*visit)(const rc_node *node, void *context), void *context)
{
    for (int id = block->id; id < block->end; id++) {
        const rc_block *inner = rc_graph_block(code->instance->graph, id);
        for (guint i = 0; i < inner->nodes->len; i++)
            if (rc_block_node(inner, i)->live)
                visit(rc_block_node(inner, i), context);
    }
}

const rc_loop_code *rc_code_at(const rc_code *code, const rc_block *block)
{
    static const rc_loop_code scalar = {.lanes = 1};
    return block->loop && block->region ? &code->by_loop[block->loop->id] : &scalar;
}

static const rc_loop *innermost_range(const rc_region *region)
{
    return g_ptr_array_index(region->ranges, region->ranges->len - 1);
}

double rc_code_executions(const rc_code *code, const rc_block *block)
{
    const rc_loop_code *plan = rc_code_at(code, block);
    if (plan->axis)
        block = block->loop->node->body; /* Vector code runs both sides of a branch. */
    else if (plan->collapsed && block->loop->parallel && block == block->loop->node->body)
        block = innermost_range(code->instance->region)->node->body;
    return rc_instance_executions(code->instance, block);
}

bool rc_code_is_reduced(const rc_code *code, const rc_variable *array)
{
    const rc_kernel *kernel = code->instance->region->kernel;
    for (int i = 0; kernel && i < kernel->reduction_count; i++)
        if (kernel->reductions[i].variable == array)
            return true;
    return false;
}

static bool is_pointer(const rc_code *code, const rc_variable *array)
{
    if (array->may_alias || array->pointer_rows)
        return true;
    return code->outlined && !array->by_value &&
           (array->scope == RC_SCOPE_PARAMETER || array->scope == RC_SCOPE_LOCAL);
}

static rc_type element_type(const rc_access *access)
{
    return access->field ? access->field->type : access->array->type;
}

bool rc_code_may_overlap(const rc_code *code, const rc_access *a, const rc_access *b)
{
    if (a->array == b->array || !is_pointer(code, a->array) || !is_pointer(code, b->array))
        return false;
    /* C's aliasing rule: only characters may overlap objects of another type. */
    return a->bytes == 1 || b->bytes == 1 ||
           (a->bytes == b->bytes &&
            rc_type_is_real(element_type(a)) == rc_type_is_real(element_type(b)));
}

double rc_code_distance(const rc_code *code, const rc_loop *loop, const rc_access *store,
                        const rc_access *load)
{
    if (store->array != load->array || store->field != load->field)
        return 0;
    const rc_access_stats *written = rc_code_stats(code, store), *read = rc_code_stats(code, load);
    for (int depth = 0; depth <= loop->depth; depth++)
        if (fabs(written->stride_bytes[depth] - read->stride_bytes[depth]) > 0)
            return 0;
    double stride = written->stride_bytes[loop->depth];
    double apart = written->origin_bytes - read->origin_bytes;
    if (isnan(stride) || isnan(read->stride_bytes[loop->depth]))
        return 0;
    if (stride == 0)
        return apart == 0 && load->node->id < store->node->id;
    double distance = apart / stride;
    bool reached = distance >= 1 && distance < rc_instance_trips(code->instance, loop);
    return reached && distance == floor(distance) ? distance : 0;
}

/** Whether something else in `loop` may touch the element, so that it cannot live in a register. */
static bool is_pinned(const rc_code *code, const rc_access *access, const rc_loop *loop)
{
    const rc_region *region = code->instance->region;
    if (code->build->level == 0)
        return true;
    for (guint id = 0; id < region->accesses->len; id++) {
        const rc_access *other = rc_region_access(region, id);
        if (rc_block_contains(loop->node->body, other->source_block) &&
            (rc_access_writes(access) || rc_access_writes(other)) &&
            rc_code_may_overlap(code, access, other))
            return true;
    }
    return false;
}

static const rc_block *find_home(const rc_code *code, const rc_access *access)
{
    const rc_block *moved = access->node->block;
    for (const rc_block *block = access->source_block; block->loop && block->loop != moved->loop;
         block = block->loop->node->block)
        if (is_pinned(code, access, block->loop))
            return block;
    return moved;
}

/** The instructions of one side of a branch, or infinity if one of them could trap or be seen. */
static double speculation_cost(const rc_code *code, const rc_block *block)
{
    double cost = 0;
    for (guint i = 0; block && i < block->nodes->len; i++) {
        const rc_node *node = rc_block_node(block, i);
        if (!node->live || node->kind == RC_NODE_GET || node->kind == RC_NODE_CONSTANT)
            continue;
        bool arithmetic = node->kind == RC_NODE_OPERATOR || node->kind == RC_NODE_CAST;
        bool traps =
            node->op == RC_OP_DIVIDE || node->op == RC_OP_REMAINDER ||
            (rc_type_is_real(node->type) && code->build->trapping_math && node->op != RC_OP_NEGATE);
        if (node->kind != RC_NODE_SET && node->kind != RC_NODE_SELECT && (!arithmetic || traps))
            return INFINITY;
        cost++;
    }
    return cost;
}

/** Whether no instruction follows `node` in its loop's body. */
static bool ends_loop(const rc_node *node)
{
    const rc_block *block = node->block;
    for (guint i = block->nodes->len; rc_block_node(block, --i) != node;)
        if (rc_block_node(block, i)->live && rc_block_node(block, i)->kind > RC_NODE_SET)
            return false;
    const rc_node *owner = block->owner;
    return owner &&
           (owner->kind == RC_NODE_LOOP || (owner->kind == RC_NODE_SCOPE && ends_loop(owner)));
}

bool rc_code_is_branchless(const rc_code *code, const rc_node *branch)
{
    if (rc_code_at(code, branch->block)->axis)
        return true;
    /* At -O3, GCC copies the end of a loop into both sides of its last if-else. */
    int level = code->build->level;
    if (level == 0 || (level == 3 && branch->otherwise && ends_loop(branch)))
        return false;
    return speculation_cost(code, branch->body) + speculation_cost(code, branch->otherwise) <=
           MOST_CONDITIONAL_MOVES;
}

typedef struct {
    const rc_code *code;
    double executions;
    bool has_loop;
} unrolled_size;

static void measure_unrolled(const rc_node *node, void *context)
{
    unrolled_size *size = context;
    if (node->kind == RC_NODE_LOOP)
        size->has_loop |= !size->code->by_loop[node->loop->id].unrolled;
    else if (node->kind > RC_NODE_SET && !node->index_only)
        size->executions += rc_instance_executions(size->code->instance, node->block);
}

static bool is_unrolled(const rc_code *code, const rc_loop *loop)
{
    const rc_node *node = loop->node;
    if (code->build->level < 3 || (loop->parallel && code->outlined) ||
        !rc_loop_has_constant_trips(loop) ||
        rc_instance_trips(code->instance, loop) > MOST_UNROLLED_TRIPS)
        return false;
    unrolled_size size = {.code = code};
    rc_code_walk(code, node->body, measure_unrolled, &size);
    return !size.has_loop &&
           size.executions <=
               MOST_UNROLLED_INSTRUCTIONS * rc_instance_executions(code->instance, node->block);
}

static void list_loop(const rc_node *node, void *loops)
{
    if (node->kind == RC_NODE_LOOP)
        g_ptr_array_add(loops, node->loop);
}

rc_code rc_code_plan(rc_arena *arena, const rc_instance *instance, const rc_cpu_build *build,
                     bool threaded)
{
    const rc_region *region = instance->region;
    bool directed = threaded && !region->kernel->inferred;
    rc_code code = {.instance = instance,
                    .build = build,
                    .arena = arena,
                    .outlined = threaded,
                    .loops = rc_arena_pointers(arena),
                    .by_loop = RC_NEW(arena, rc_loop_code, instance->graph->loops->len),
                    .homes = RC_NEW(arena, const rc_block *, region->accesses->len)};
    for (guint id = 0; id < instance->graph->loops->len; id++)
        code.by_loop[id].lanes = 1;
    list_loop(region->node, code.loops);
    rc_code_walk(&code, region->node->body, list_loop, code.loops);

    for (guint id = 0; id < region->accesses->len; id++)
        code.homes[id] = find_home(&code, rc_region_access(region, id));
    for (guint i = code.loops->len; i-- > 0;) {
        const rc_loop *loop = g_ptr_array_index(code.loops, i);
        code.by_loop[loop->id].collapsed = loop->parallel && directed && region->ranges->len > 1;
        code.by_loop[loop->id].unrolled = is_unrolled(&code, loop);
    }
    for (guint i = 0; i < code.loops->len; i++)
        rc_vectorise(&code, g_ptr_array_index(code.loops, i));
    return code;
}
