/* What gets measured on machines of different sizes, and how a busy one is recognised. */
#include <unistd.h>

#include "microbench/cpu/contention.h"
#include "microbench/cpu/plan.h"
#include "tests/support/check.h"

#define MIB 1048576.0

static const char SERVER[] = "pack:2 numa:1(memory=256GiB) l3:12(size=32MiB) l2:8(size=1MiB) "
                             "l1d:1(size=32KiB) core:1 pu:2";

static rc_topology *create(const char *layout, const char *allowed)
{
    rc_topology *topology = NULL;
    rc_error err;
    rc_topology_sketch sketch = {.layout = layout, .allowed = allowed};
    assert_ok(rc_topology_create_synthetic(&sketch, &topology, &err), err);
    return topology;
}

static double total_bytes(const rc_plan *plan, int threads)
{
    double sum = 0;
    for (int thread = 0; thread < threads; thread++)
        sum += rc_plan_thread_bytes(plan, thread);
    return sum;
}

static void a_large_server_gets_few_thread_counts_and_data_beyond_its_caches(void **state)
{
    (void)state;
    rc_topology *topology = create(SERVER, NULL);
    rc_plan plan = rc_plan_make(topology, &rc_effort_quick);
    const int expected[] = {1, 2, 4, 8, 16, 32, 64, 128, 192, 256, 384};
    assert_int_equal(plan.count, G_N_ELEMENTS(expected));
    for (int i = 0; i < plan.count; i++) {
        const rc_plan_count *count = &plan.counts[i];
        assert_int_equal(count->threads, expected[i]);
        assert_int_equal(count->whole_curve, i == 0 || i == plan.count - 1);
        assert_true(count->memory_bytes >= 4 * count->cache_bytes);
        assert_true(rc_plan_thread_bytes(&plan, count->threads - 1) * count->threads >=
                    count->memory_bytes - 1);
    }
    assert_false(plan.short_of_memory);
    rc_topology_destroy(topology);
}

static void little_memory_shrinks_the_data_and_is_reported(void **state)
{
    (void)state;
    rc_topology *topology = create(SERVER, "0-3");
    topology->available_bytes = 2048 * MIB;
    rc_plan plan = rc_plan_make(topology, &rc_effort_full);
    assert_true(total_bytes(&plan, 4) <= 1024 * MIB);
    assert_false(plan.short_of_memory);

    topology->available_bytes = 200 * MIB;
    plan = rc_plan_make(topology, &rc_effort_full);
    assert_true(total_bytes(&plan, 4) <= 100 * MIB);
    assert_true(plan.short_of_memory);
    rc_topology_destroy(topology);
}

static void working_sets_are_dense_only_within_the_caches(void **state)
{
    (void)state;
    rc_plan_count count = {
        .threads = 2, .memory_bytes = MIB, .cache_bytes = MIB / 10, .whole_curve = true};
    double sizes[RC_PLAN_MAX_SIZES];
    const double expected_kib[] = {32, 48, 64, 96, 128, 512, 1024};
    assert_int_equal(rc_plan_sizes(&count, 0.5, sizes), G_N_ELEMENTS(expected_kib));
    for (size_t i = 0; i < G_N_ELEMENTS(expected_kib); i++)
        assert_near(sizes[i], 1024 * expected_kib[i], 0);
    count.whole_curve = false;
    assert_int_equal(rc_plan_sizes(&count, 0.5, sizes), 1);
    assert_near(sizes[0], MIB, 0);
}

static void only_others_time_on_the_measured_cpus_counts_as_busy(void **state)
{
    (void)state;
    rc_topology *topology = create("core:12 pu:1", "1,2");
    rc_cpu_usage after = rc_cpu_usage_parse(topology, "cpu  9999 0 0 0 0 0 0 0 0 0\n"
                                                      "cpu1 500 0 100 300 0 0 0 100 0 0\n"
                                                      "cpu2 200 0 0 700 100 0 0 0 0 0\n"
                                                      "cpu11 1000 0 0 0 0 0 0 0 0 0\n"
                                                      "intr 5 5\n");
    after.own_s = 600 / (double)sysconf(_SC_CLK_TCK);
    rc_cpu_usage before = {0};
    assert_near(rc_cpu_usage_foreign_share(before, after), (200 + 100) / 2000.0, 1e-12);
    assert_near(rc_cpu_usage_foreign_share(before, before), 0, 0);
    rc_topology_destroy(topology);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_server_gets_few_thread_counts_and_data_beyond_its_caches),
        cmocka_unit_test(little_memory_shrinks_the_data_and_is_reported),
        cmocka_unit_test(working_sets_are_dense_only_within_the_caches),
        cmocka_unit_test(only_others_time_on_the_measured_cpus_counts_as_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
