/* Chooses the CPU or the GPU for each kernel. An array stays where it was last used, and is copied
 * only when the other side needs it. */
#include <math.h>
#include <string.h>

#include "model/advise/adviser.h"
#include "model/predict/cpu/cpu.h"
#include "model/predict/gpu/gpu.h"
#include "model/predict/interval.h"
#include "model/predict/link.h"
#include "model/predict/power.h"

enum {
    HOST = 1,
    DEVICE = 2,
    EXHAUSTIVE_KERNELS = 10,
    DEEPEST_REPLAY = 4
};

typedef struct {
    double time_s[2], working_j[2]; /**< On the CPU, and on the GPU. */
} region_cost;

typedef struct {
    rc_adviser *adviser;
    const rc_profiled_device *gpu;
    region_cost *costs; /**< By region id. */
    GPtrArray *kernels;
    bool *on_gpu;  /**< By region id. */
    guint8 *valid; /**< By variable id: the sides that hold its current contents. */
    double copies_s;
} placer;

static bool is_shipped(const rc_workload *workload, const rc_variable *array, bool to_device)
{
    for (guint i = 0; i < workload->transfers->len; i++) {
        const rc_shipment *copy = &g_array_index(workload->transfers, rc_shipment, i);
        if (copy->array == array && copy->to_device == to_device)
            return true;
    }
    return false;
}

static void bring(placer *p, const rc_variable *array, int side, double times)
{
    const rc_adviser *a = p->adviser;
    if (!(p->valid[array->id] & side))
        p->copies_s += times * rc_link_copy_s(p->gpu, a->workload->array_bytes[array->id],
                                              side == DEVICE, a->options.predict.pinned);
    p->valid[array->id] |= side;
}

static void use(placer *p, const rc_access *access, int side, double times)
{
    if (!p->adviser->workload->on_device[access->array->id])
        return;
    bring(p, access->array, side, times);
    if (access->node->kind != RC_NODE_LOAD)
        p->valid[access->array->id] = (guint8)side;
}

/* A host loop is played twice: its first iteration, then one that stands for all the others. */
static void play(placer *p, const rc_block *block, double times)
{
    const double *executions = p->adviser->workload->executions;
    for (guint i = 0; i < block->steps->len && times > 0; i++) {
        const rc_node *node = g_ptr_array_index(block->steps, i);
        for (guint id = 0; node->region && id < node->region->accesses->len; id++)
            use(p, rc_region_access(node->region, id), p->on_gpu[node->region->id] ? DEVICE : HOST,
                times);
        if (node->access)
            use(p, node->access, HOST, times);
        const rc_block *sides[] = {node->region ? NULL : node->body, node->otherwise};
        for (int k = 0; k < 2; k++) {
            double trips = sides[k] ? executions[sides[k]->id] / executions[block->id] : 0;
            double first =
                node->loop && node->loop->depth < DEEPEST_REPLAY ? fmin(trips, 1) : trips;
            if (sides[k] && trips > 0) {
                play(p, sides[k], times * first);
                play(p, sides[k], times * (trips - first));
            }
        }
    }
}

/* The time of the placement in `on_gpu`, and the energy above idle. */
static double placement_s(placer *p, double *working_j)
{
    const rc_adviser *a = p->adviser;
    const rc_workload *workload = a->workload;
    guint variables = workload->descriptor->variables->len;
    for (guint id = 0; id < variables; id++) /* What the port need not send has no contents yet. */
        p->valid[id] = is_shipped(workload, rc_descriptor_variable(workload->descriptor, id), true)
                           ? HOST
                           : HOST | DEVICE;
    p->copies_s = 0;
    play(p, workload->graph->root, 1);
    for (guint id = 0; id < variables; id++)
        if (is_shipped(workload, rc_descriptor_variable(workload->descriptor, id), false))
            bring(p, rc_descriptor_variable(workload->descriptor, id), HOST, 1);
    double time_s = p->copies_s + rc_gpu_wait_s(p->gpu);
    *working_j = 0;
    for (guint id = 0; id < workload->graph->regions->len; id++) {
        time_s += p->costs[id].time_s[p->on_gpu[id]];
        *working_j += p->costs[id].working_j[p->on_gpu[id]];
    }
    return time_s;
}

static double placement_cost(placer *p)
{
    double working_j = 0;
    rc_plan plan = {.fits = true, .time_s = placement_s(p, &working_j)};
    rc_draft_set_energy(p->adviser, &(rc_draft){.plan = &plan}, working_j);
    return rc_plan_cost(p->adviser, &plan);
}

static void flip(placer *p, guint kernel)
{
    const rc_region *region = g_ptr_array_index(p->kernels, kernel);
    p->on_gpu[region->id] = !p->on_gpu[region->id];
}

/* Tries every placement of a few kernels. With more, it starts from each device
 * and moves single kernels while that helps. */
static void search(placer *p, bool *best)
{
    guint count = p->kernels->len, regions = p->adviser->workload->graph->regions->len;
    bool exhaustive = count <= EXHAUSTIVE_KERNELS;
    double least = INFINITY;
    for (guint trial = 0; trial < (exhaustive ? 1U << count : 2); trial++) {
        for (guint k = 0; k < count; k++) {
            const rc_region *region = g_ptr_array_index(p->kernels, k);
            p->on_gpu[region->id] = exhaustive ? trial >> k & 1 : trial;
        }
        double cost = placement_cost(p);
        for (bool improved = !exhaustive; improved;) {
            improved = false;
            for (guint k = 0; k < count; k++) {
                flip(p, k);
                double moved = placement_cost(p);
                improved |= moved < cost;
                if (moved < cost)
                    cost = moved;
                else
                    flip(p, k);
            }
        }
        if (cost < least) {
            least = cost;
            memcpy(best, p->on_gpu, regions * sizeof *best);
        }
    }
}

static void price_regions(placer *p)
{
    const rc_adviser *a = p->adviser;
    const rc_predict_options *options = &a->options.predict;
    double driving_w = rc_waiting_watts(a->host, options) - rc_idle_watts(a->host, options);
    for (guint i = 0; i < a->workload->instances->len; i++) {
        const rc_instance *instance = rc_workload_instance(a->workload, i);
        region_cost *cost = &p->costs[instance->region->id];
        rc_estimate estimate;
        rc_cpu_estimate(instance, a->host, options, &estimate, NULL);
        double watts = rc_cpu_watts(instance, &estimate, a->host, options);
        cost->time_s[0] += instance->runs * estimate.time_s;
        cost->working_j[0] +=
            instance->runs * estimate.time_s * (watts - rc_idle_watts(a->host, options));
        if (!rc_region_is_parallel(instance->region))
            continue;
        if (!g_ptr_array_find(p->kernels, instance->region, NULL))
            g_ptr_array_add(p->kernels, (gpointer)instance->region);
        rc_gpu_estimate(instance, p->gpu, false, &estimate, NULL);
        watts = (options->gpu_watts > 0 ? options->gpu_watts : estimate.watts) + driving_w;
        cost->time_s[1] += instance->runs * estimate.time_s;
        cost->working_j[1] +=
            instance->runs * estimate.time_s * (watts - rc_idle_watts(p->gpu, options));
    }
}

static void add_plan(placer *p)
{
    rc_adviser *a = p->adviser;
    const GPtrArray *regions = a->workload->graph->regions;
    const char *gpu = p->gpu->name;
    double working_j = 0, moved_s = 0, all_s = 0;
    placement_s(p, &working_j);
    rc_draft draft = rc_draft_begin(a, RC_PLAN_BY_KERNEL,
                                    rc_arena_printf(a->arena, "cpu + %s, by kernel", gpu), gpu);
    for (guint id = 0; id < regions->len; id++) {
        const rc_region *region = g_ptr_array_index(regions, id);
        const rc_profiled_device *device = p->on_gpu[id] ? p->gpu : a->host;
        all_s += p->costs[id].time_s[0];
        moved_s += p->on_gpu[id] * p->costs[id].time_s[0];
        rc_draft_add(a, &draft,
                     (rc_component){.kind = rc_region_is_parallel(region) ? "kernel" : "serial",
                                    .name = region->name,
                                    .line = region->node->line,
                                    .device = device->name,
                                    .time_s = p->costs[id].time_s[p->on_gpu[id]]},
                     rc_interval_factor(device, false));
    }
    rc_draft_add(a, &draft,
                 (rc_component){.kind = "launches", .device = gpu, .time_s = rc_gpu_wait_s(p->gpu)},
                 RC_COPY_FACTOR);
    rc_draft_add(a, &draft, (rc_component){.kind = "copies", .device = gpu, .time_s = p->copies_s},
                 RC_COPY_FACTOR);
    rc_draft_add_one_off(a, &draft, p->gpu);
    rc_draft_set_energy(a, &draft, working_j);
    draft.plan->gpu_share = moved_s / all_s;
}

void rc_add_placement_plan(rc_adviser *a)
{
    guint regions = a->workload->graph->regions->len;
    placer p = {.adviser = a,
                .gpu = rc_profile_find(a->profile, a->advice->gpu->device),
                .costs = RC_NEW(a->arena, region_cost, regions),
                .kernels = rc_arena_pointers(a->arena),
                .on_gpu = RC_NEW(a->arena, bool, regions),
                .valid = RC_NEW(a->arena, guint8, a->descriptor->variables->len)};
    for (guint id = 0; id < regions; id++) {
        const rc_region *region = g_ptr_array_index(a->workload->graph->regions, id);
        if (region->kernel && region->kernel->counts)
            return; /* Counts do not say which data a kernel uses. */
    }
    price_regions(&p);
    if (p.kernels->len < 2 || !a->advice->gpu->fits)
        return;
    bool *best = RC_NEW(a->arena, bool, regions);
    search(&p, best);
    p.on_gpu = best;
    guint offloaded = 0;
    for (guint id = 0; id < regions; id++)
        offloaded += best[id];
    if (offloaded > 0 && offloaded < p.kernels->len)
        add_plan(&p);
}
