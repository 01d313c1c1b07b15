#include "model/predict/cpu/chain.h"

#include <math.h>

#include "model/predict/cpu/idiom.h"
#include "model/predict/cpu/work.h"
#include "model/workload/path.h"

enum {
    DEEPEST_CHAIN = 256 /**< Operations followed back from one value. */
};

static const double ANTICIPATED_MISS_WEIGHT = 0.3;

struct rc_chains {
    const rc_core *core;
    const rc_code *code;
    const rc_access_cost *costs;
    double *span_s, *carried_s; /**< By loop id. */
    double miss_weight;
    bool spills;        /**< The loop at hand makes calls. */
    GHashTable *delays; /**< Within one query: from rc_node * to a double. */
};

rc_chains *rc_chains_create(const rc_core *core, const rc_code *code, const rc_access_cost *costs)
{
    guint loops = code->instance->graph->loops->len;
    rc_chains *chains = RC_NEW(code->arena, rc_chains, 1);
    *chains = (rc_chains){.core = core,
                          .code = code,
                          .costs = costs,
                          .miss_weight = 1,
                          .span_s = RC_NEW(code->arena, double, loops),
                          .carried_s = RC_NEW(code->arena, double, loops)};
    return chains;
}

void rc_chains_finish(rc_chains *chains, const rc_loop *loop, double span_s, double carried_s)
{
    chains->span_s[loop->id] = span_s;
    chains->carried_s[loop->id] = carried_s;
}

static double path_latency(const rc_node *node, void *context)
{
    const rc_chains *chains = context;
    if (node->kind == RC_NODE_LOOP)
        return chains->span_s[node->loop->id];
    double latency_s = rc_node_latency_s(chains->core, node);
    if (node->kind != RC_NODE_LOAD || !node->block->region)
        return latency_s;
    const rc_jump_cost *jumps = &chains->costs[node->access->id].jumps;
    return latency_s + fmin(1, chains->miss_weight * jumps->share) * jumps->latency_s;
}

static double carried_latency(const rc_node *node, void *context)
{
    const rc_chains *chains = context;
    /* No real register survives a call, so a carried value goes through the stack. */
    if (node->kind == RC_NODE_SET && chains->spills && rc_type_is_real(node->args[0]->type))
        return chains->core->store_forward_s;
    return node->kind == RC_NODE_LOOP ? chains->carried_s[node->loop->id]
                                      : path_latency(node, context);
}

/** From `source` being ready to `node` being ready, or -infinity if it does not depend on it.
 *  A NULL source stands for the start of the iteration. */
static double delay_s(rc_chains *chains, const rc_node *source, const rc_node *node,
                      const rc_loop *loop, int depth)
{
    if (node == source)
        return 0;
    double longest_s = source ? -INFINITY : 0;
    if (!node || node->block->loop != loop || depth == 0 || (source && node->id < source->id))
        return longest_s;
    const double *known_s = g_hash_table_lookup(chains->delays, node);
    if (known_s)
        return *known_s;
    for (size_t i = 0; i < G_N_ELEMENTS(node->args); i++)
        if (node->args[i])
            longest_s = fmax(longest_s, delay_s(chains, source, node->args[i], loop, depth - 1));
    longest_s += path_latency(node, chains);
    g_hash_table_insert(chains->delays, (void *)node, g_memdup2(&longest_s, sizeof longest_s));
    return longest_s;
}

static double delay_between_s(rc_chains *chains, const rc_node *source, const rc_node *node)
{
    g_autoptr(GHashTable) delays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    chains->delays = delays;
    double time_s = delay_s(chains, source, node, node->block->loop, DEEPEST_CHAIN);
    chains->delays = NULL;
    return time_s;
}

double rc_chains_ready_s(rc_chains *chains, const rc_node *node, double surprise_share)
{
    /* Where an address hangs on earlier iterations, the next wrong guess waits out each miss.
     * Elsewhere even a wrong path starts the right misses. */
    const rc_loop *loop = node->block->loop;
    bool chases = false;
    for (guint i = 0; loop && i < loop->carried->len; i++) {
        const rc_carried *carried = &g_array_index(loop->carried, rc_carried, i);
        chases |= carried->steers && !carried->additive;
    }
    chains->miss_weight = chases ? 1 / surprise_share : ANTICIPATED_MISS_WEIGHT;
    double ready_s = delay_between_s(chains, NULL, node);
    chains->miss_weight = 1;
    return ready_s;
}

/** Whether another store in the loop may overlap the element, so that it must be loaded again. */
static bool is_reloaded(const rc_code *code, const rc_loop *loop, const rc_access *access)
{
    const rc_region *region = code->instance->region;
    for (guint id = 0; id < region->accesses->len; id++) {
        const rc_access *store = rc_region_access(region, id);
        if (rc_access_writes(store) && code->homes[id]->loop == loop &&
            rc_code_may_overlap(code, store, access))
            return true;
    }
    return code->build->level < 2;
}

/** The longest recurrence from a store to a later iteration's load, and on to the same store. */
static double store_recurrence_s(rc_chains *chains, const rc_loop *loop, const rc_access *store,
                                 double register_s)
{
    const rc_code *code = chains->code;
    const rc_region *region = code->instance->region;
    double forward_s = chains->core->store_forward_s, longest_s = 0;
    /* The graph keeps this accumulator in a register, which the compiler could not. */
    if (store->node->block->loop != loop)
        return is_reloaded(code, loop, store) ? register_s + forward_s : 0;
    for (guint id = 0; id < region->accesses->len; id++) {
        const rc_access *load = rc_region_access(region, id);
        if (rc_access_writes(load) || load->node->block->loop != loop)
            continue;
        double distance = rc_code_distance(code, loop, store, load);
        if (distance == 0)
            continue;
        /* GCC hands the neighbouring element on in a register, where nothing else may change it. */
        bool handed_on = distance == 1 && !is_reloaded(code, loop, load) &&
                         rc_code_stats(code, load)->stride_bytes[loop->depth] != 0;
        double path_s = delay_between_s(chains, load->node, store->node);
        longest_s = fmax(longest_s, (path_s + (handed_on ? 0 : forward_s)) / distance);
    }
    return longest_s;
}

static double memory_recurrence_s(rc_chains *chains, const rc_loop *loop, double register_s)
{
    const rc_code *code = chains->code;
    const rc_region *region = code->instance->region;
    double longest_s = 0;
    for (guint id = 0; id < region->accesses->len; id++) {
        const rc_access *store = rc_region_access(region, id);
        if (store->node->kind != RC_NODE_STORE || code->homes[id]->loop != loop)
            continue;
        double share = rc_instance_executions(code->instance, code->homes[id]) /
                       rc_instance_executions(code->instance, loop->node->body);
        longest_s = fmax(longest_s, share * store_recurrence_s(chains, loop, store, register_s));
    }
    return longest_s;
}

static bool assigns(const rc_block *block, int slot)
{
    for (guint i = 0; block && i < block->nodes->len; i++)
        if (rc_block_node(block, i)->kind == RC_NODE_SET && rc_block_node(block, i)->slot == slot)
            return true;
    return false;
}

/** The search for recurrences through ifs that became conditional moves. */
typedef struct {
    rc_chains *chains;
    const rc_loop *loop;
    const rc_node *branch;
    double longest_s;
} selection;

static void follow_selected(const rc_node *get, void *context)
{
    selection *found = context;
    const rc_node *branch = found->branch;
    if (get->kind != RC_NODE_GET || get->block->loop != found->loop ||
        !(assigns(branch->body, get->slot) || assigns(branch->otherwise, get->slot)))
        return;
    /* A real minimum or maximum is one instruction; anything else adds a conditional move. */
    double move_s = rc_type_is_real(get->type) ? 0 : found->chains->core->cycle_s;
    found->longest_s =
        fmax(found->longest_s, delay_between_s(found->chains, get, branch->args[0]) + move_s);
}

static void find_selection(const rc_node *node, void *context)
{
    selection *found = context;
    const rc_code *code = found->chains->code;
    if (node->kind != RC_NODE_IF || node->block->loop != found->loop ||
        !rc_code_is_branchless(code, node))
        return;
    found->branch = node;
    rc_code_walk(code, found->loop->node->body, follow_selected, found);
}

static void find_call(const rc_node *node, void *context)
{
    rc_chains *chains = context;
    chains->spills |=
        node->kind == RC_NODE_OPAQUE || rc_node_calls_library(node, &chains->core->build);
}

rc_loop_chain rc_chains_of_loop(rc_chains *chains, const rc_loop *loop, double miss_weight)
{
    const rc_instance *instance = chains->code->instance;
    const rc_block *body = loop->node->body;
    rc_timing timing = {.latency = path_latency, .context = chains};
    chains->miss_weight = miss_weight;
    rc_loop_chain chain = {.path_s = rc_block_path(instance, body, 1, &timing)};
    chains->miss_weight = 1;
    if (loop->carried->len > 0) {
        timing.latency = carried_latency;
        chains->spills = false;
        rc_code_walk(chains->code, body, find_call, chains);
        double four_s = rc_block_path(instance, body, 4, &timing);
        selection found = {.chains = chains, .loop = loop};
        rc_code_walk(chains->code, body, find_selection, &found);
        chain.recurrence_s =
            fmax((four_s - rc_block_path(instance, body, 2, &timing)) / 2, found.longest_s);
    }
    chain.recurrence_s =
        fmax(chain.recurrence_s, memory_recurrence_s(chains, loop, chain.recurrence_s));
    return chain;
}
