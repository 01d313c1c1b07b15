/* Sets up the threads and memory of the CPU microbenchmarks. */
#include "microbench/cpu/suite.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

#include "model/support/error.h"

enum {
    HUGE_PAGE_BYTES = 2 << 20,
};

/* Like a large malloc, this leaves the page size to the system's policy. */
rc_region rc_suite_map(rc_suite *suite, size_t size_bytes)
{
    rc_region whole = {.size_bytes = size_bytes + HUGE_PAGE_BYTES};
    whole.data =
        mmap(NULL, whole.size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole.data == MAP_FAILED)
        return (rc_region){0};
    g_array_append_val(suite->mappings, whole);
    return (rc_region){whole.data + -(uintptr_t)whole.data % HUGE_PAGE_BYTES, size_bytes};
}

static bool touch_region(void *context, int thread)
{
    const rc_suite *suite = context;
    rc_region region = suite->regions[thread];
    for (size_t i = 0; i < region.size_bytes; i += (size_t)suite->topology->page_bytes)
        region.data[i] = 1;
    return true;
}

static rc_status map_regions(rc_suite *suite, rc_error *err)
{
    int threads = suite->topology->threads;
    suite->regions = RC_NEW(suite->arena, rc_region, threads);
    for (int thread = 0; thread < threads; thread++) {
        size_t size_bytes = (size_t)rc_plan_thread_bytes(&suite->plan, thread);
        suite->regions[thread] = rc_suite_map(suite, size_bytes + RC_REGION_SLACK_BYTES);
        if (!suite->regions[thread].data)
            return RC_FAIL(err, RC_ENOMEM,
                           "cannot allocate %zu MiB to measure with: %s; see ulimit -v and -d",
                           size_bytes >> 20, g_strerror(errno));
    }
    rc_team_run(suite->team, threads, touch_region, suite);
    return RC_OK;
}

rc_status rc_suite_create(const rc_topology *topology, const rc_effort *effort, const rc_isa *isa,
                          rc_ceilings *ceilings, rc_suite **out, rc_error *err)
{
    rc_arena *arena = rc_arena_create();
    rc_suite *suite = RC_NEW(arena, rc_suite, 1);
    *suite = (rc_suite){
        .topology = topology,
        .effort = effort,
        .isa = isa,
        .plan = rc_plan_make(topology, effort),
        .arena = arena,
        .trials = rc_arena_pointers(arena),
        .ceilings = ceilings,
        .mappings = rc_arena_array(arena, sizeof(rc_region)),
    };
    rc_status status = rc_team_create(topology, &suite->team, err);
    if (status == RC_OK)
        status = map_regions(suite, err);
    if (status == RC_OK)
        *out = suite;
    else
        rc_suite_destroy(suite);
    return status;
}

void rc_suite_destroy(rc_suite *suite)
{
    if (!suite)
        return;
    rc_team_destroy(suite->team);
    for (guint i = 0; i < suite->mappings->len; i++) {
        rc_region whole = g_array_index(suite->mappings, rc_region, i);
        munmap(whole.data, whole.size_bytes);
    }
    rc_arena_destroy(suite->arena);
}

rc_trial *rc_suite_add(rc_suite *suite, rc_trial trial, const void *setting, size_t setting_bytes)
{
    trial.setting = rc_arena_copy(suite->arena, setting, 1, setting_bytes);
    rc_trial *added = rc_arena_copy(suite->arena, &trial, 1, sizeof trial);
    g_ptr_array_add(suite->trials, added);
    return added;
}

bool rc_suite_is_end(const rc_suite *suite, int index)
{
    return index == 0 || index == suite->plan.count - 1;
}

int rc_suite_remote_thread(const rc_suite *suite)
{
    const rc_topology *topology = suite->topology;
    for (int thread = 1; thread < topology->threads; thread++)
        if (topology->cpus[thread].numa_node != topology->cpus[0].numa_node)
            return thread;
    return 0;
}
