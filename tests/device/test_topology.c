/* Thread placement and limits, on synthetic machines and stand-in cgroup folders. */
#include <math.h>
#include <sched.h>

#include "device/topology.h"
#include "device/topology_limits.h"
#include "tests/support/check.h"

#define MIB 1048576.0

static const char TWO_SOCKETS[] =
    "pack:2 numa:2(memory=1GiB) l3:1(size=8MiB) l2:2(size=1MiB) l1d:1(size=32KiB) core:1 pu:2";

static rc_topology *create(rc_topology_sketch sketch)
{
    rc_topology *topology = NULL;
    rc_error err;
    assert_ok(rc_topology_create_synthetic(&sketch, &topology, &err), err);
    return topology;
}

static void threads_spread_over_sockets_then_nodes_then_cores_then_siblings(void **state)
{
    (void)state;
    rc_topology *topology = create((rc_topology_sketch){.layout = TWO_SOCKETS});
    assert_int_equal(topology->threads, 16);
    assert_int_equal(topology->cores, 8);
    assert_int_equal(topology->sockets, 2);
    assert_int_equal(topology->numa_nodes, 4);
    assert_int_equal(topology->core_kinds, 1);
    const int expected[] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    for (int i = 0; i < 16; i++) {
        assert_int_equal(topology->cpus[i].os_index, expected[i]);
        assert_int_equal(topology->cpus[i].numa_node, expected[i] / 4);
        assert_int_equal(topology->cpus[i].socket, expected[i] / 8);
    }
    rc_topology_destroy(topology);
}

static void cache_reach_counts_each_instance_once(void **state)
{
    (void)state;
    rc_topology *topology = create((rc_topology_sketch){.layout = TWO_SOCKETS});
    assert_int_equal(topology->cache_count, 3);
    assert_int_equal(topology->caches[0].sharing_cpus, 2);
    assert_int_equal(topology->caches[2].sharing_cpus, 4);
    assert_near(topology->caches[2].total_size_bytes, 32 * MIB, 0);
    assert_near(rc_topology_cache_reach_bytes(topology, 2, 2), 16 * MIB, 0);
    assert_near(rc_topology_cache_reach_bytes(topology, 1, 8), 8 * MIB, 0);
    assert_near(rc_topology_cache_reach_bytes(topology, 1, 16), 8 * MIB, 0);
    rc_topology_destroy(topology);
}

static void an_affinity_mask_hides_the_rest_of_the_machine(void **state)
{
    (void)state;
    rc_topology *topology = create((rc_topology_sketch){.layout = TWO_SOCKETS, .allowed = "9-11"});
    assert_int_equal(topology->threads, 3);
    assert_int_equal(topology->cores, 2);
    assert_int_equal(topology->sockets, 1);
    assert_int_equal(topology->numa_nodes, 1);
    assert_int_equal(topology->cpus[0].os_index, 9);
    assert_int_equal(topology->cpus[2].os_index, 11);
    rc_topology_destroy(topology);
}

static void fast_cores_come_before_slow_ones_and_siblings_last(void **state)
{
    (void)state;
    rc_topology *topology =
        create((rc_topology_sketch){.layout = "core:4 pu:2", .slow = "0-3", .allowed = "0,2,4-7"});
    assert_int_equal(topology->core_kinds, 2);
    const int expected[] = {4, 6, 0, 2, 5, 7};
    for (int i = 0; i < 6; i++) {
        assert_int_equal(topology->cpus[i].os_index, expected[i]);
        assert_int_equal(topology->cpus[i].kind, expected[i] < 4);
    }
    rc_topology_destroy(topology);
}

static void a_mask_outside_the_machine_is_refused(void **state)
{
    (void)state;
    rc_topology *topology = NULL;
    rc_error err;
    rc_topology_sketch sketch = {.layout = "core:2 pu:1", .allowed = "7"};
    assert_int_equal(rc_topology_create_synthetic(&sketch, &topology, &err), RC_EUNAVAILABLE);
    assert_null(topology);
}

static void version_2_limits_are_the_tightest_of_all_ancestors(void **state)
{
    (void)state;
    scratch_file("v2/proc/self/cgroup", "0::/jobs/42\n");
    scratch_file("v2/proc/self/mountinfo",
                 "30 23 0:26 / /my\\040groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    scratch_file("v2/proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable:   8000000 kB\n");
    scratch_file("v2/my groups/jobs/cpu.max", "250000 100000\n");
    scratch_file("v2/my groups/jobs/memory.max", "max\n");
    scratch_file("v2/my groups/jobs/42/cpu.max", "max 100000\n");
    scratch_file("v2/my groups/jobs/42/memory.max", "1000000000\n");
    scratch_file("v2/my groups/jobs/42/memory.current", "700000000\n");
    scratch_file("v2/my groups/jobs/42/memory.stat", "active_file 100000000\ninactive_file 2e8\n");
    rc_topology *topology =
        create((rc_topology_sketch){.layout = TWO_SOCKETS, .root_dir = scratch_file("v2", NULL)});
    assert_int_equal(topology->threads, 2);
    assert_int_equal(topology->cpu_count, 16);
    assert_near(topology->cpu_quota, 2.5, 0);
    assert_near(topology->memory_bytes, 1e9, 0);
    assert_near(topology->available_bytes, 6e8, 0);
    rc_topology_destroy(topology);
}

static void version_1_limits_are_found_inside_a_container(void **state)
{
    (void)state;
    scratch_file("v1/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/box/a\n3:memory:/box/a\n");
    scratch_file("v1/proc/self/mountinfo",
                 "31 25 0:27 /box/a /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                 "32 25 0:28 /box /cg/memory ro - cgroup cgroup rw,memory\n");
    scratch_file("v1/cg/cpu/cpu.cfs_quota_us", "50000\n");
    scratch_file("v1/cg/cpu/cpu.cfs_period_us", "100000\n");
    scratch_file("v1/cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
    scratch_file("v1/cg/memory/a/memory.limit_in_bytes", "536870912\n");
    rc_topology *topology =
        create((rc_topology_sketch){.layout = TWO_SOCKETS, .root_dir = scratch_file("v1", NULL)});
    assert_int_equal(topology->threads, 1);
    assert_near(topology->cpu_quota, 0.5, 0);
    assert_near(topology->memory_bytes, 512 * MIB, 0);
    rc_topology_destroy(topology);
}

static void without_cgroups_only_available_memory_limits(void **state)
{
    (void)state;
    scratch_file("none/proc/meminfo", "MemAvailable: 2048 kB\n");
    rc_limits limits = rc_limits_read(scratch_file("none", NULL));
    assert_true(isinf(limits.cpus) && isinf(limits.memory_bytes));
    assert_near(limits.available_bytes, 2 * MIB, 0);
}

static void ulimit_bounds_the_available_memory(void **state)
{
    (void)state;
    scratch_file("ulimit/proc/self/limits", "Max data size      unlimited  unlimited  bytes\n"
                                            "Max address space  8388608    unlimited  bytes\n");
    scratch_file("ulimit/proc/self/status", "VmSize:\t    2048 kB\nVmData:\t 100 kB\n");
    assert_near(rc_limits_read(scratch_file("ulimit", NULL)).available_bytes, 6 * MIB, 0);
}

static void this_machine_can_be_pinned(void **state)
{
    (void)state;
    rc_topology *topology = NULL;
    rc_error err;
    assert_ok(rc_topology_create(&topology, &err), err);
    int last = topology->cpu_count - 1;
    assert_true(rc_topology_pin(topology, last));
    assert_int_equal(sched_getcpu(), topology->cpus[last].os_index);
    rc_topology_destroy(topology);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_spread_over_sockets_then_nodes_then_cores_then_siblings),
        cmocka_unit_test(cache_reach_counts_each_instance_once),
        cmocka_unit_test(an_affinity_mask_hides_the_rest_of_the_machine),
        cmocka_unit_test(fast_cores_come_before_slow_ones_and_siblings_last),
        cmocka_unit_test(a_mask_outside_the_machine_is_refused),
        cmocka_unit_test(version_2_limits_are_the_tightest_of_all_ancestors),
        cmocka_unit_test(version_1_limits_are_found_inside_a_container),
        cmocka_unit_test(without_cgroups_only_available_memory_limits),
        cmocka_unit_test(ulimit_bounds_the_available_memory),
        cmocka_unit_test(this_machine_can_be_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
