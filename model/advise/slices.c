#include "model/advise/slices.h"

#include <math.h>

#include "model/analysis/split.h"
#include "model/predict/link.h"

typedef enum {
    READS = 1,
    WRITES = 2,
} uses;

typedef struct {
    int64_t first, end;
} stretch;

const char *const *rc_split_obstacles(rc_arena *arena, const rc_workload *workload)
{
    const GPtrArray *regions = workload->graph->regions;
    const GArray *splits = rc_split_kernels(arena, workload->binding, 0.5);
    const char **obstacles = RC_NEW(arena, const char *, regions->len);
    for (guint id = 0; id < regions->len; id++) {
        const rc_region *region = g_ptr_array_index(regions, id);
        for (guint k = 0; k < splits->len; k++) {
            const rc_split *split = &g_array_index(splits, rc_split, k);
            if (split->stmt == region->node->stmt && !region->kernel->counts)
                obstacles[id] = split->obstacle;
        }
    }
    return obstacles;
}

static gint compare_stretches(gconstpointer left, gconstpointer right)
{
    const stretch *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

/* Adds one side's slices of `array`, from one kernel or, for NULL, from all. */
static void collect(GArray *stretches, const GArray *splits, const rc_stmt *kernel, bool on_gpu,
                    const rc_variable *array, uses wanted)
{
    for (guint k = 0; k < splits->len; k++) {
        const rc_split *split = &g_array_index(splits, rc_split, k);
        const GArray *slices = on_gpu ? split->gpu : split->cpu;
        for (guint i = 0; slices && i < slices->len && (!kernel || split->stmt == kernel); i++) {
            const rc_slice *slice = &g_array_index(slices, rc_slice, i);
            if (slice->array == array && wanted & (slice->written ? WRITES : READS))
                g_array_append_vals(stretches, &(stretch){slice->first, slice->end}, 1);
        }
    }
}

static double covered(GArray *stretches)
{
    g_array_sort(stretches, compare_stretches);
    double elements = 0;
    int64_t reached = 0;
    for (guint i = 0; i < stretches->len; i++) {
        const stretch *s = &g_array_index(stretches, stretch, i);
        elements += (double)MAX(s->end - MAX(s->first, reached), 0);
        reached = MAX(reached, s->end);
    }
    return elements;
}

static double gpu_elements(const GArray *splits, const rc_variable *array, uses wanted)
{
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(stretch));
    collect(stretches, splits, NULL, true, array, wanted);
    return covered(stretches);
}

/* The elements that one side of `kernel` reads and the other side of any kernel writes. */
static double stale_elements(const GArray *splits, const rc_stmt *kernel, bool on_gpu,
                             const rc_variable *array)
{
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(stretch));
    g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(stretch));
    collect(read, splits, kernel, on_gpu, array, READS);
    collect(written, splits, NULL, !on_gpu, array, WRITES);
    double apart = covered(read) + covered(written);
    g_array_append_vals(read, written->data, written->len);
    return apart - covered(read);
}

static double element_bytes(const rc_workload *workload, const rc_variable *array)
{
    return workload->array_bytes[array->id] /
           fmax((double)workload->binding->elements[array->id], 1);
}

static double exchange_s(const rc_workload *workload, const GArray *splits, const rc_region *region,
                         const rc_profiled_device *gpu, bool pinned)
{
    double time_s = 0;
    for (guint id = 0; id < workload->descriptor->variables->len; id++) {
        const rc_variable *array = rc_descriptor_variable(workload->descriptor, id);
        for (int on_gpu = 0; on_gpu < 2 && workload->on_device[id]; on_gpu++) {
            double elements = stale_elements(splits, region->node->stmt, on_gpu, array);
            if (elements > 0)
                time_s +=
                    rc_link_copy_s(gpu, elements * element_bytes(workload, array), on_gpu, pinned);
        }
    }
    return time_s;
}

rc_slice_traffic rc_slice_traffic_of(rc_arena *arena, const rc_workload *workload,
                                     const rc_profiled_device *gpu, double share, bool pinned,
                                     double calls)
{
    const GPtrArray *regions = workload->graph->regions;
    rc_slice_traffic traffic = {.exchange_s = RC_NEW(arena, double, regions->len)};
    if (share <= 0)
        return traffic;
    const GArray *splits = rc_split_kernels(arena, workload->binding, share);
    for (guint i = 0; i < workload->transfers->len; i++) {
        const rc_shipment *copy = &g_array_index(workload->transfers, rc_shipment, i);
        double bytes = share * copy->bytes, count = copy->count / (copy->per_call ? calls : 1);
        if (copy->array && workload->on_device[copy->array->id])
            bytes = fmin(copy->bytes, element_bytes(workload, copy->array) *
                                          gpu_elements(splits, copy->array,
                                                       copy->to_device ? READS | WRITES : WRITES));
        traffic.call_s +=
            bytes > 0 ? count * rc_link_copy_s(gpu, bytes, copy->to_device, pinned) : 0;
        traffic.call_bytes += count * bytes;
    }
    for (guint id = 0; id < workload->descriptor->variables->len; id++) {
        const rc_variable *array = rc_descriptor_variable(workload->descriptor, id);
        if (workload->on_device[id])
            traffic.held_bytes +=
                element_bytes(workload, array) * gpu_elements(splits, array, READS | WRITES);
    }
    traffic.held_bytes = fmax(traffic.held_bytes, share * workload->device_bytes);
    bool follows = false;
    for (guint id = 0; id < regions->len && share < 1; id++) {
        const rc_region *region = g_ptr_array_index(regions, id);
        if (!region->kernel)
            continue;
        /* Nothing is stale at the first kernel, unless a loop brings it round again. */
        if (follows || region->node->block->loop)
            traffic.exchange_s[id] = exchange_s(workload, splits, region, gpu, pinned);
        follows = true;
    }
    return traffic;
}
