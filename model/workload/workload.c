/* Runs the stages of the analysis and totals what they find. */
#include "model/workload/workload.h"

#include <math.h>

#include "model/analysis/moves.h"
#include "model/workload/assumptions.h"
#include "model/workload/host.h"
#include "model/workload/reuse.h"

enum {
    LINE_BYTES = 64
};

static void size_arrays(rc_workload *workload)
{
    const rc_descriptor *descriptor = workload->descriptor;
    const GPtrArray *regions = workload->graph->regions;
    bool *on_device = workload->on_device =
        RC_NEW(workload->arena, bool, descriptor->variables->len);
    for (guint id = 0; id < regions->len; id++) {
        const rc_region *region = g_ptr_array_index(regions, id);
        for (guint i = 0; region->kernel && i < region->accesses->len; i++)
            on_device[rc_region_access(region, i)->array->id] = true;
    }
    for (guint id = 0; id < descriptor->variables->len; id++) {
        const rc_variable *array = rc_descriptor_variable(descriptor, id);
        bool own = array->scope == RC_SCOPE_PRIVATE || array->scope == RC_SCOPE_SHARED;
        on_device[id] &= array->rank > 0 && !own;
        if (array->rank == 0)
            continue;
        double bytes = (double)workload->binding->elements[id] *
                       (array->fields ? array->element_bytes : rc_type_bytes(array->type));
        if (workload->graph->variant.single_precision && !array->fields && array->type == RC_F64)
            bytes /= 2;
        workload->array_bytes[id] = bytes;
        workload->host_bytes += own ? 0 : bytes;
        workload->device_bytes += on_device[id] ? bytes : 0;
    }
}

static void total_instances(rc_workload *workload)
{
    const rc_graph *graph = workload->graph;
    for (guint id = 0; id < graph->blocks->len; id++) {
        const rc_block *block = rc_graph_block(graph, (int)id);
        workload->flops += workload->executions[id] * (block->source_flops + block->opaque_flops);
    }
    for (guint i = 0; i < workload->instances->len; i++) {
        const rc_instance *instance = rc_workload_instance(workload, i);
        const rc_block *top = instance->region->node->body;
        for (int id = top->id; id < top->end; id++)
            workload->executions[id] += instance->runs * instance->blocks[id].executions;
        workload->flops += instance->runs * instance->flops;
        if (rc_region_is_parallel(instance->region)) {
            workload->launches += instance->runs;
            workload->parallel_items += instance->runs * instance->items;
        }
        if (instance->counts) {
            workload->host_bytes = fmax(workload->host_bytes, instance->touched_bytes);
            workload->device_bytes = fmax(workload->device_bytes, instance->touched_bytes);
        }
    }
    workload->flops = round(workload->flops);
    workload->launches = round(workload->launches);
}

static bool is_written_on_device(const rc_workload *workload, const rc_variable *array)
{
    for (guint i = 0; i < workload->instances->len; i++) {
        const rc_region *region = rc_workload_instance(workload, i)->region;
        for (guint id = 0; region->kernel && id < region->accesses->len; id++) {
            const rc_access *access = rc_region_access(region, id);
            if (access->array == array && access->node->kind != RC_NODE_LOAD)
                return true;
        }
    }
    return false;
}

static void add_planned_transfers(rc_workload *workload)
{
    const GArray *moves = rc_moves_plan(workload->arena, workload->descriptor);
    for (guint i = 0; i < moves->len; i++) {
        const rc_move *move = &g_array_index(moves, rc_move, i);
        if (move->if_written && !is_written_on_device(workload, move->array))
            continue;
        const rc_block *block =
            move->stmt ? workload->graph->stmt_blocks[move->stmt->id] : workload->graph->root;
        rc_workload_add_transfer(workload,
                                 (rc_shipment){.array = move->array,
                                               .to_device = move->to_device,
                                               .bytes = workload->array_bytes[move->array->id],
                                               .count = round(workload->executions[block->id]),
                                               .per_call = !move->stmt});
    }
}

/* The instances of one region: a stretch of the workload's list. */
typedef struct {
    guint first, count;
} stretch;

static const rc_loop *outermost_host_loop(const rc_region *region)
{
    const rc_loop *loop = region->node->block->loop;
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

/* Between two runs of a region come the regions of the same host loop, as they are at that point
 * of the loop; or, outside any loop, the whole of the next call. */
static double bytes_between_runs(const rc_workload *workload, guint index, const stretch *stretches,
                                 const double *footprints)
{
    const rc_region *own = rc_workload_instance(workload, index)->region;
    const rc_loop *loop = outermost_host_loop(own);
    double position = (index - stretches[own->id].first + 0.5) / stretches[own->id].count;
    guint variables = workload->descriptor->variables->len;
    g_autofree double *most = g_new0(double, variables + 1);
    for (guint id = 0; id < workload->graph->regions->len; id++) {
        stretch other = stretches[id];
        if (other.count == 0 ||
            (loop && outermost_host_loop(g_ptr_array_index(workload->graph->regions, id)) != loop))
            continue;
        if (loop)
            other = (stretch){other.first + (guint)(position * other.count), 1};
        for (guint i = other.first; i < other.first + other.count; i++)
            for (guint v = 0; v <= variables; v++)
                most[v] = fmax(most[v], footprints[(size_t)i * (variables + 1) + v]);
    }
    double bytes = 0;
    for (guint v = 0; v <= variables; v++)
        bytes += most[v];
    return bytes;
}

static void measure_footprints(rc_workload *workload)
{
    /* One column for each variable, and a last one for a counts kernel's working set. */
    size_t columns = workload->descriptor->variables->len + 1;
    g_autofree double *footprints = g_new0(double, (workload->instances->len + 1) * columns);
    g_autofree stretch *stretches = g_new0(stretch, workload->graph->regions->len + 1);
    for (guint i = 0; i < workload->instances->len; i++) {
        rc_instance *instance = g_ptr_array_index(workload->instances, i);
        double *row = footprints + i * columns;
        if (stretches[instance->region->id].count++ == 0)
            stretches[instance->region->id].first = i;
        row[columns - 1] = instance->touched_bytes;
        rc_instance_footprint(instance, LINE_BYTES, row);
        for (size_t v = 0; v + 1 < columns; v++)
            instance->touched_bytes += row[v];
    }
    for (guint i = 0; i < workload->instances->len; i++) {
        rc_instance *instance = g_ptr_array_index(workload->instances, i);
        instance->warm_bytes = bytes_between_runs(workload, i, stretches, footprints);
    }
}

rc_status rc_workload_create(const rc_descriptor *descriptor, const rc_size *sizes,
                             size_t size_count, rc_workload **out, rc_error *err)
{
    return rc_workload_vary(descriptor, sizes, size_count, &(rc_variant){0}, out, err);
}

rc_status rc_workload_vary(const rc_descriptor *descriptor, const rc_size *sizes, size_t size_count,
                           const rc_variant *variant, rc_workload **out, rc_error *err)
{
    rc_workload *workload = g_new0(rc_workload, 1);
    rc_arena *arena = workload->arena = rc_arena_create();
    workload->descriptor = descriptor;
    workload->instances = rc_arena_pointers(arena);
    workload->transfers = rc_arena_array(arena, sizeof(rc_shipment));
    workload->messages = rc_arena_array(arena, sizeof(rc_message));
    workload->assumptions = rc_arena_pointers(arena);
    workload->array_bytes = RC_NEW(arena, double, descriptor->variables->len);

    rc_status status = rc_binding_create(descriptor, sizes, size_count, &workload->binding, err);
    if (status == RC_OK)
        status = rc_graph_build(arena, descriptor, variant, &workload->graph, err);
    if (status != RC_OK)
        goto done;
    workload->executions = RC_NEW(arena, double, workload->graph->blocks->len);
    size_arrays(workload);
    status = rc_host_walk(workload, err);
    if (status != RC_OK)
        goto done;
    total_instances(workload);
    add_planned_transfers(workload);
    measure_footprints(workload);
    rc_workload_list_assumptions(workload);
    *out = g_steal_pointer(&workload);
done:
    rc_workload_destroy(workload);
    return status;
}

void rc_workload_destroy(rc_workload *workload)
{
    if (!workload)
        return;
    rc_binding_destroy(workload->binding);
    rc_arena_destroy(workload->arena);
    g_free(workload);
}
