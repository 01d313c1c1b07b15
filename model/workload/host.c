#include "model/workload/host.h"

#include <math.h>

#include "model/support/random.h"
#include "model/workload/instance.h"
#include "model/workload/tally.h"
#include "model/workload/trace.h"

enum {
    MOST_INSTANCES = 48,
    MOST_VISITS = 1024,
    HOST_STEPS = 400000,
    VISIT_TALLY_STEPS = 20000,
    ALL_TALLY_STEPS = 1000000
};

/* The runs of a region that start from the same steering values. */
typedef struct {
    uint64_t signature;
    rc_lanes *state;
    double runs;
    double flops; /**< Of one run, as far as the sizes tell; NaN until needed. */
} visit;

typedef struct {
    rc_workload *workload;
    GArray **visits; /**< By region id: of visit, in order of first appearance. */
    double tally_steps;
} walk;

static uint64_t signature_of(const rc_lanes *lanes, const rc_region *region)
{
    uint64_t hash = 0;
    for (guint i = 0; i < region->inputs->len; i++) {
        const rc_node *input = g_ptr_array_index(region->inputs, i);
        const rc_value *value =
            input->block->region ? rc_lanes_slot(lanes, input->slot) : rc_lanes_of(lanes, input);
        hash = rc_random_bits(hash, (uint64_t)value->integer);
    }
    for (int slot = 0; region->kernel && region->kernel->counts && slot < lanes->graph->slot_count;
         slot++)
        hash = rc_random_bits(hash, (uint64_t)rc_lanes_slot(lanes, slot)->integer);
    return hash;
}

static double counted_flops(walk *w, const rc_region *region, visit *v)
{
    const rc_graph *graph = w->workload->graph;
    if (!isnan(v->flops) || w->tally_steps > ALL_TALLY_STEPS)
        return v->flops;
    g_autofree double *executions = g_new0(double, graph->blocks->len);
    rc_lanes *lanes = rc_lanes_create(graph, v->state->binding, 1);
    rc_lanes_load(lanes, v->state, false);
    double steps_before = lanes->steps;
    rc_tally_region(lanes, region, VISIT_TALLY_STEPS, executions);
    w->tally_steps += lanes->steps - steps_before + graph->nodes->len;
    rc_lanes_destroy(lanes);
    v->flops = 0;
    for (int id = region->node->body->id; id < region->node->body->end; id++)
        v->flops += executions[id] * rc_graph_block(graph, id)->source_flops;
    return v->flops;
}

/* Leaves `count` visits, each standing for a stretch of neighbours with equal shares of the list.
 * The flops by which a stretch differs from its stand-in go straight to the workload's total. */
static void thin_visits(walk *w, const rc_region *region, guint count)
{
    GArray *visits = w->visits[region->id];
    guint total = visits->len;
    for (guint group = 0; group < count; group++) {
        guint first = group * total / count, end = (group + 1) * total / count;
        double runs = 0, flops = 0;
        for (guint i = first; i < end; i++) {
            visit *member = &g_array_index(visits, visit, i);
            runs += member->runs;
            flops += member->runs * counted_flops(w, region, member);
        }
        double pick = runs * rc_random_unit(total, group);
        visit kept = {0};
        for (guint i = first; i < end; i++) {
            const visit *candidate = &g_array_index(visits, visit, i);
            pick -= candidate->runs;
            if (!kept.state && (pick <= 0 || i + 1 == end)) {
                kept = *candidate;
                kept.runs = runs;
            } else {
                rc_lanes_destroy(candidate->state);
            }
        }
        if (!isnan(flops))
            w->workload->flops += flops - runs * kept.flops;
        g_array_index(visits, visit, group) = kept;
    }
    g_array_set_size(visits, count);
}

static void record_visit(walk *w, const rc_lanes *lanes, const rc_region *region, double runs)
{
    GArray *visits = w->visits[region->id];
    visit added = {.signature = signature_of(lanes, region), .runs = runs, .flops = NAN};
    for (guint i = visits->len - MIN(visits->len, MOST_INSTANCES); i < visits->len; i++) {
        if (g_array_index(visits, visit, i).signature == added.signature) {
            g_array_index(visits, visit, i).runs += runs;
            return;
        }
    }
    if (visits->len == MOST_VISITS)
        thin_visits(w, region, MOST_VISITS / 2);
    added.state = rc_lanes_create(lanes->graph, lanes->binding, 1);
    rc_lanes_load(added.state, lanes, false);
    g_array_append_val(visits, added);
}

static void launch_region(rc_trace *trace, const rc_region *region, double weight)
{
    record_visit(trace->context, trace->lanes, region, weight);
    if (region->steers_later)
        rc_trace_control(trace, region->node, 1, weight);
}

void rc_workload_add_transfer(rc_workload *workload, rc_shipment transfer)
{
    for (guint i = 0; i < workload->transfers->len; i++) {
        rc_shipment *known = &g_array_index(workload->transfers, rc_shipment, i);
        if (known->array == transfer.array && known->to_device == transfer.to_device &&
            known->bytes == transfer.bytes && known->per_call == transfer.per_call) {
            known->count += transfer.count;
            return;
        }
    }
    if (transfer.count > 0 && transfer.bytes > 0)
        g_array_append_val(workload->transfers, transfer);
}

static void observe_step(rc_trace *trace, const rc_node *node, rc_mask mask, double weight)
{
    (void)mask;
    if (node->kind != RC_NODE_STEP)
        return;
    rc_workload *workload = ((walk *)trace->context)->workload;
    const rc_stmt *stmt = node->stmt;
    double bytes = node->args[0] ? rc_lanes_number(trace->lanes, node->args[0], 0)
                   : stmt->array ? workload->array_bytes[stmt->array->id]
                                 : 0;
    if (!(bytes >= 0) || isinf(bytes))
        rc_lanes_fail(trace->lanes, node,
                      "this step moves a negative or undefined number of bytes");
    if (stmt->kind == RC_STMT_WAIT)
        workload->waits += weight;
    if (stmt->kind == RC_STMT_COPY)
        rc_workload_add_transfer(workload, (rc_shipment){.array = stmt->array,
                                                         .to_device = stmt->to_device,
                                                         .bytes = bytes,
                                                         .count = weight,
                                                         .per_call = !node->block->loop});
    if (stmt->kind == RC_STMT_COMMUNICATE) {
        rc_message message = {.stmt = stmt, .bytes = bytes, .count = weight};
        g_array_append_val(workload->messages, message);
    }
}

static rc_status analyse_visits(walk *w, rc_status status, rc_error *err)
{
    rc_workload *workload = w->workload;
    const GPtrArray *regions = workload->graph->regions;
    double total = 0;
    for (guint id = 0; id < regions->len; id++) {
        if (w->visits[id]->len > MOST_INSTANCES)
            thin_visits(w, g_ptr_array_index(regions, id), MOST_INSTANCES);
        total += w->visits[id]->len;
    }
    for (guint id = 0; id < regions->len; id++) {
        for (guint i = 0; i < w->visits[id]->len; i++) {
            const visit *v = &g_array_index(w->visits[id], visit, i);
            rc_instance *instance = NULL;
            if (status == RC_OK)
                status = rc_instance_analyse(workload, g_ptr_array_index(regions, id), v->state,
                                             1 / total, &instance, err);
            if (status == RC_OK) {
                instance->runs *= v->runs;
                g_ptr_array_add(workload->instances, instance);
            }
            rc_lanes_destroy(v->state);
        }
    }
    return status;
}

rc_status rc_host_walk(rc_workload *workload, rc_error *err)
{
    const rc_graph *graph = workload->graph;
    rc_arena *scratch = rc_arena_create();
    walk w = {.workload = workload, .visits = RC_NEW(scratch, GArray *, graph->regions->len)};
    for (guint id = 0; id < graph->regions->len; id++)
        w.visits[id] = rc_arena_array(scratch, sizeof(visit));
    rc_trace trace = {.lanes = rc_lanes_create(graph, workload->binding, 1),
                      .blocks = RC_NEW(scratch, rc_block_stats, graph->blocks->len),
                      .arrivals = RC_NEW(scratch, rc_mask, graph->nodes->len),
                      .thrift_steps = HOST_STEPS,
                      .observe = observe_step,
                      .launch = launch_region,
                      .context = &w};
    for (guint id = 0; id < workload->descriptor->variables->len; id++)
        trace.lanes->slots[id] = workload->binding->values[id];
    rc_trace_block(&trace, graph->root, 1, 1);

    for (guint id = 0; id < graph->blocks->len; id++)
        if (!rc_graph_block(graph, (int)id)->region)
            workload->executions[id] = trace.blocks[id].executions;
    rc_status status = analyse_visits(&w, rc_lanes_report(trace.lanes, err), err);
    rc_lanes_destroy(trace.lanes);
    rc_arena_destroy(scratch);
    return status;
}
