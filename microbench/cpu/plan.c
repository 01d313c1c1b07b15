/* Fits the measurements to the machine, so that their cost grows slowly with its size. */
#include "microbench/cpu/plan.h"

#include <math.h>

#define KIB 1024.0
#define MIB (1024 * KIB)

const rc_effort rc_effort_quick = {
    .schedule = {.sample_s = 250e-6, .budget_s = 8, .min_rounds = 2, .max_rounds = 5},
    .min_memory_bytes = 256 * MIB,
    .max_thread_bytes = 512 * MIB,
};

const rc_effort rc_effort_full = {
    .schedule = {.sample_s = 1e-3, .budget_s = 80, .min_rounds = 3, .max_rounds = 9},
    .detailed = true,
    .min_memory_bytes = 1024 * MIB,
    .max_thread_bytes = 2048 * MIB,
};

static const double SMALLEST_THREAD_BYTES = 16 * KIB;

/* As STREAM's rules have it, data must be four times the caches to count as being in memory. */
static const double CACHE_MULTIPLE = 4;

/* Stands in where the system advertises no cache. */
static const double UNKNOWN_CACHE_BYTES = 64 * MIB;

static double power_of_two_above(double value)
{
    return exp2(ceil(log2(value)));
}

static void add_count(rc_plan *plan, const rc_topology *topology, const rc_effort *effort,
                      int threads)
{
    double cache_bytes = topology->cache_count ? 0 : UNKNOWN_CACHE_BYTES;
    for (int cache = 0; cache < topology->cache_count; cache++)
        cache_bytes += rc_topology_cache_reach_bytes(topology, cache, threads);
    double wanted_bytes =
        fmax(effort->min_memory_bytes, power_of_two_above(CACHE_MULTIPLE * cache_bytes));
    bool is_middle = threads > 1 && threads == (int)power_of_two_above(topology->threads / 4.0);
    plan->counts[plan->count++] = (rc_plan_count){
        .threads = threads,
        .memory_bytes = fmin(wanted_bytes, threads * effort->max_thread_bytes),
        .cache_bytes = cache_bytes,
        .whole_curve =
            threads == 1 || threads == topology->threads || (effort->detailed && is_middle),
    };
}

double rc_plan_thread_bytes(const rc_plan *plan, int thread)
{
    double size_bytes = 0;
    for (const rc_plan_count *count = plan->counts; count < plan->counts + plan->count; count++)
        if (thread < count->threads)
            size_bytes = fmax(size_bytes, count->memory_bytes / count->threads);
    return size_bytes;
}

/* Thread 0's buffer counts twice, for its twin on huge pages and the fresh pages to touch. */
static double total_bytes(const rc_plan *plan, int threads)
{
    double sum_bytes = rc_plan_thread_bytes(plan, 0);
    for (int thread = 0; thread < threads; thread++)
        sum_bytes += rc_plan_thread_bytes(plan, thread);
    return sum_bytes;
}

/* @return Whether any working set could shrink. */
static bool halve(rc_plan *plan)
{
    bool shrunk = false;
    for (rc_plan_count *count = plan->counts; count < plan->counts + plan->count; count++) {
        if (count->memory_bytes / count->threads < 2 * MIB)
            continue;
        count->memory_bytes /= 2;
        shrunk = true;
        if (count->memory_bytes < 2 * count->cache_bytes)
            plan->short_of_memory = true;
    }
    return shrunk;
}

rc_plan rc_plan_make(const rc_topology *topology, const rc_effort *effort)
{
    rc_plan plan = {0};
    for (int threads = 1; threads <= topology->threads; threads++)
        if ((threads & (threads - 1)) == 0 || threads == topology->cores ||
            threads == topology->threads)
            add_count(&plan, topology, effort, threads);
    while (total_bytes(&plan, topology->threads) > topology->available_bytes / 2)
        if (!halve(&plan))
            break;
    return plan;
}

int rc_plan_sizes(const rc_plan_count *count, double octaves, double sizes[RC_PLAN_MAX_SIZES])
{
    int length = 0;
    double size_bytes = count->threads * SMALLEST_THREAD_BYTES;
    while (count->whole_curve && size_bytes < count->memory_bytes) {
        sizes[length++] = size_bytes;
        bool in_cache = size_bytes < count->cache_bytes;
        if (in_cache && octaves < 1 && 1.5 * size_bytes < count->memory_bytes)
            sizes[length++] = 1.5 * size_bytes;
        size_bytes *= in_cache && octaves < 2 ? 2 : 4;
    }
    sizes[length++] = count->memory_bytes;
    return length;
}
