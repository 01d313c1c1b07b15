/* Traffic starts at a line for every execution. Each wider span of the nest then reveals reuse,
 * which is saved as far as the cache retains what the previous span touched. Scattered accesses,
 * whose reuse no loop reveals, follow Che's approximation of a least-recently-used cache (Che, Tung
 * and Wang, IEEE JSAC 20(7), 2002). */
#include "model/workload/reuse.h"

#include <math.h>

#include "model/workload/footprint.h"

enum {
    BURST_ITERATIONS = 4
};

typedef struct {
    const rc_instance *instance;
    const rc_cache *cache;
    guint count;
    rc_traffic *traffic;
    rc_footprint *ideal; /**< The traffic if all the reuse seen so far were saved. */
    rc_footprint *now, *everyone;
} reuse;

double rc_cache_retention(double bytes, double capacity_bytes, double sharpness)
{
    return capacity_bytes > 0 ? 1 / (1 + pow(bytes / capacity_bytes, sharpness)) : 0;
}

static bool in_span(const reuse *r, const rc_span *span, guint id)
{
    return rc_block_contains(span->block, rc_region_access(r->instance->region, id)->node->block);
}

/* Measures a span, and returns the room that it takes with all the cache's sharers in it. */
static double measure(reuse *r, const rc_span *span)
{
    rc_span all = {span->block, span->depth, r->instance->items};
    rc_span_measure(r->instance, span, r->cache, r->now);
    if (r->cache->sharers > 1)
        rc_span_measure(r->instance, &all, r->cache, r->everyone);
    double bytes = 0;
    for (guint id = 0; id < r->count; id++) {
        double own = in_span(r, span, id) ? r->now[id].occupied_bytes : 0;
        bytes += r->cache->sharers > 1
                     ? fmin(own * r->cache->sharers, r->everyone[id].occupied_bytes)
                     : own;
    }
    return bytes;
}

static double retention_of(const reuse *r, double distance_bytes)
{
    return rc_cache_retention(distance_bytes, r->cache->capacity_bytes, r->cache->sharpness);
}

static void save(double *traffic, double *ideal, double next, double retention)
{
    if (next < *ideal) {
        *traffic -= retention * (*ideal - next);
        *ideal = next;
    }
}

/* Saves the reuse inside the span just measured, which occurs `times` times in the run. */
static void save_reuse(reuse *r, const rc_span *span, double times, double usual)
{
    for (guint id = 0; id < r->count; id++) {
        if (!in_span(r, span, id))
            continue;
        /* Accesses of one iteration, outside its inner loops, come too close to lose a line. */
        const rc_loop *loop = rc_region_access(r->instance->region, id)->node->block->loop;
        double retention =
            loop && loop == span->block->loop && loop->depth < span->depth ? 1 : usual;
        rc_traffic *traffic = &r->traffic[id];
        const rc_footprint *now = &r->now[id];
        save(&traffic->loaded_bytes, &r->ideal[id].loaded_bytes, times * now->loaded_bytes,
             retention);
        save(&traffic->fetched_bytes, &r->ideal[id].fetched_bytes, times * now->fetched_bytes,
             retention);
        save(&traffic->written_bytes, &r->ideal[id].written_bytes, times * now->written_bytes,
             retention);
        if (retention > 0.5 || traffic->stream_bytes == 0) {
            traffic->density = now->density;
            traffic->stream_bytes = now->stream_bytes;
            traffic->read = now->read;
        }
    }
}

static void save_in_loop(reuse *r, const rc_loop *loop);

/* One execution of a block whose own loop is at `depth`; returns the room that it takes. */
static double save_in_body(reuse *r, const rc_block *body, int depth, double executions)
{
    const GPtrArray *loops = r->instance->graph->loops;
    for (guint id = 0; id < loops->len; id++) {
        const rc_loop *loop = g_ptr_array_index(loops, id);
        if (!loop->parallel && loop->depth == depth + 1 &&
            rc_block_contains(body, loop->node->block))
            save_in_loop(r, loop);
    }
    rc_span span = {body, depth + 1, r->cache->lockstep_items};
    double bytes = measure(r, &span);
    save_reuse(r, &span, executions / span.items, retention_of(r, bytes));
    return bytes;
}

static void save_in_loop(reuse *r, const rc_loop *loop)
{
    const rc_block *body = loop->node->body;
    double iteration_bytes =
        save_in_body(r, body, loop->depth, rc_instance_executions(r->instance, body));
    double retention = retention_of(r, iteration_bytes);
    if (loop->innermost && r->cache->burst_share > 0)
        retention =
            1 - (1 - retention_of(r, iteration_bytes * r->cache->burst_share)) / BURST_ITERATIONS;
    rc_span span = {body, loop->depth, r->cache->lockstep_items};
    rc_span_measure(r->instance, &span, r->cache, r->now);
    save_reuse(r, &span, rc_instance_executions(r->instance, loop->node->block) / span.items,
               retention);
}

/* Widens from the items in lockstep to whole rows, planes and so on, up to a run and to all runs.
 */
static void save_across_items(reuse *r)
{
    const rc_instance *instance = r->instance;
    const GPtrArray *ranges = instance->region->ranges;
    const rc_loop *innermost = g_ptr_array_index(ranges, ranges->len - 1);
    rc_span span = {instance->region->node->body, innermost->depth + 1, r->cache->lockstep_items};
    double bytes = save_in_body(r, innermost->node->body, innermost->depth, instance->items);
    double whole = 1;
    for (guint i = ranges->len; i-- > 0;) {
        whole *= rc_instance_trips(instance, g_ptr_array_index(ranges, i));
        double items = fmin(whole, r->cache->run_items);
        if (items <= span.items)
            continue;
        span.items = items;
        double distance = bytes;
        bytes = measure(r, &span);
        save_reuse(r, &span, instance->items / items, retention_of(r, distance));
    }
    span.items = instance->items;
    rc_span_measure(instance, &span, r->cache, r->now);
    save_reuse(r, &span, r->cache->caches, retention_of(r, bytes));
}

/* The share of a tier that was touched in the last `window` of the run, as one cache sees it. */
static double recent_share(const reuse *r, guint id, const rc_tier *tier, double window)
{
    double bytes = r->traffic[id].fetched_bytes / r->cache->caches * tier->share * window;
    return -expm1(-bytes / fmax(tier->bytes, r->cache->line_bytes));
}

static double recent_bytes(const reuse *r, const double *partners, double window)
{
    double bytes = 0;
    for (guint id = 0; id < r->count; id++) {
        const rc_access_stats *stats = &r->instance->accesses[id];
        double own =
            stats->irregular ? 0 : r->traffic[id].fetched_bytes / r->cache->caches * window;
        for (int i = 0; i < stats->tier_count; i++)
            own += stats->tiers[i].bytes * recent_share(r, id, &stats->tiers[i], window);
        bytes += stats->irregular ? fmin(own, stats->span_bytes) / partners[id] : own;
    }
    return bytes;
}

static void save_scattered(reuse *r)
{
    /* The scattered accesses to one array fill the same lines. */
    g_autofree double *partners = g_new0(double, r->count);
    bool any = false;
    for (guint id = 0; id < r->count; id++) {
        any |= r->instance->accesses[id].irregular;
        for (guint other = 0; other < r->count; other++)
            partners[id] += r->instance->accesses[other].irregular &&
                            rc_region_access(r->instance->region, other)->array ==
                                rc_region_access(r->instance->region, id)->array;
    }
    double low = -40, high = 8;
    for (int step = 0; any && step < 24; step++) {
        double middle = (low + high) / 2;
        *(recent_bytes(r, partners, exp(middle)) > r->cache->capacity_bytes ? &high : &low) =
            middle;
    }
    for (guint id = 0; id < r->count; id++) {
        const rc_access_stats *stats = &r->instance->accesses[id];
        rc_traffic *traffic = &r->traffic[id];
        if (!stats->irregular || traffic->fetched_bytes <= 0)
            continue;
        double missed = 0, first = 0;
        for (int i = 0; i < stats->tier_count; i++) {
            const rc_tier *tier = &stats->tiers[i];
            missed += tier->share * (1 - recent_share(r, id, tier, exp(low)));
            first += fmax(tier->bytes, r->cache->line_bytes) * recent_share(r, id, tier, 1);
        }
        first =
            fmin(first, stats->span_bytes + r->cache->line_bytes) * r->cache->caches / partners[id];
        traffic->cold_bytes = fmin(first, traffic->fetched_bytes);
        double kept = fmin(missed + (1 - missed) * first / traffic->fetched_bytes, 1);
        traffic->fetched_bytes *= kept;
        traffic->loaded_bytes *= kept;
        traffic->written_bytes *= kept;
    }
}

void rc_cache_traffic(const rc_instance *instance, const rc_cache *cache, rc_traffic *traffic)
{
    const rc_region *region = instance->region;
    guint count = region->accesses->len;
    if (count == 0)
        return;
    rc_cache fitted = *cache;
    fitted.run_items = fmax(fmin(cache->run_items, instance->items), 1);
    fitted.lockstep_items = fmax(fmin(cache->lockstep_items, fitted.run_items), 1);
    g_autofree rc_footprint *room = g_new0(rc_footprint, 3 * (size_t)count);
    reuse r = {instance, &fitted, count, traffic, room, room + count, room + 2 * (size_t)count};
    for (guint id = 0; id < count; id++) {
        const rc_node *node = rc_region_access(region, id)->node;
        double bytes = rc_instance_executions(instance, node->block) * cache->line_bytes;
        traffic[id] = (rc_traffic){.fetched_bytes = bytes,
                                   .loaded_bytes = node->kind == RC_NODE_LOAD ? bytes : 0,
                                   .written_bytes = node->kind == RC_NODE_LOAD ? 0 : bytes};
        r.ideal[id].fetched_bytes = traffic[id].fetched_bytes;
        r.ideal[id].loaded_bytes = traffic[id].loaded_bytes;
        r.ideal[id].written_bytes = traffic[id].written_bytes;
    }
    if (region->kernel)
        save_across_items(&r);
    else
        save_in_loop(&r, region->node->loop);
    for (guint id = 0; id < count; id++)
        traffic[id].cold_bytes = r.ideal[id].fetched_bytes;
    save_scattered(&r);
}

void rc_instance_footprint(const rc_instance *instance, double line_bytes, double *bytes)
{
    const rc_region *region = instance->region;
    rc_cache endless = {.capacity_bytes = INFINITY,
                        .line_bytes = line_bytes,
                        .slot_bytes = line_bytes,
                        .sharpness = 1,
                        .caches = 1,
                        .run_items = instance->items,
                        .lockstep_items = 1,
                        .sharers = 1};
    g_autofree rc_traffic *traffic = g_new0(rc_traffic, region->accesses->len + 1);
    rc_cache_traffic(instance, &endless, traffic);
    for (guint id = 0; id < region->accesses->len; id++) {
        int array = rc_region_access(region, id)->array->id;
        bytes[array] = fmin(bytes[array] + traffic[id].cold_bytes, instance->array_bytes[array]);
    }
}
