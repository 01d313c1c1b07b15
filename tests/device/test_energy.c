/* Energy meters, on a stand-in powercap folder and a stand-in NVML. */
#include <glib/gstdio.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "device/discover.h"
#include "device/energy/meter.h"
#include "model/support/child.h"
#include "model/support/error.h"
#include "tests/support/stand_in.h"

static const char *zone_file(const char *zone, const char *name, const char *text)
{
    g_autofree char *relative = g_build_filename(zone, name, NULL);
    return scratch_file(relative, text);
}

/* Replaces the file in one step, as a reader of the real one sees it. */
static void set_counter(const char *zone, const char *microjoules)
{
    assert_true(g_file_set_contents(zone_file(zone, "energy_uj", NULL), microjoules, -1, NULL));
}

static void add_zone(const char *zone, const char *name, const char *microjoules)
{
    zone_file(zone, "name", name);
    zone_file(zone, "max_energy_range_uj", "10000000\n");
    set_counter(zone, microjoules);
}

static rc_status open_folder(const char *folder, rc_meter **meter, rc_error *err)
{
    stand_in_set("ROOFCAST_POWERCAP", scratch_file(folder, NULL));
    return rc_meter_open_host(meter, err);
}

static double read_and_close(rc_meter *meter)
{
    double energy_j = 0;
    rc_error err;
    assert_ok(rc_meter_read(meter, &energy_j, &err), err);
    rc_meter_close(meter);
    return energy_j;
}

static void packages_and_memory_count_once(void **state)
{
    (void)state;
    const char *const zones[][3] = {
        {"nested/intel-rapl:0", "package-0\n", "1000100\n"},
        {"nested/intel-rapl:1", "package-1\n", "2000100\n"},
        {"nested/intel-rapl:0:1", "dram\n", "500100\n"},
        {"nested/intel-rapl:0:0", "core\n", "700000\n"},
        {"nested/intel-rapl:2", "psys\n", "9000000\n"},
        {"nested/intel-rapl-mmio:0", "package-0\n", "1000100\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        add_zone(zones[i][0], zones[i][1], "100\n");
    rc_meter *meter = NULL;
    rc_error err;
    assert_ok(open_folder("nested", &meter, &err), err);
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        set_counter(zones[i][0], zones[i][2]);
    assert_near(read_and_close(meter), 3.5, 1e-12);
}

static void await_poll(const char *zone)
{
    int watcher = inotify_init();
    assert_true(inotify_add_watch(watcher, zone_file(zone, "energy_uj", NULL), IN_ACCESS) >= 0);
    struct inotify_event event;
    assert_int_equal(read(watcher, &event, sizeof event), sizeof event);
    close(watcher);
}

static void wraps_between_readings_are_seen(void **state)
{
    (void)state;
    const char *zone = "wrapping/intel-rapl:0";
    add_zone(zone, "package-0", "9000000");
    rc_meter *meter = NULL;
    rc_error err;
    assert_ok(open_folder("wrapping", &meter, &err), err);
    const char *const values[] = {"3000000", "8000000", "2000000", "9500000"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        set_counter(zone, values[i]);
        await_poll(zone);
    }
    assert_near(read_and_close(meter), 20.5, 1e-12);
}

static void an_absent_or_garbled_counter_gives_a_reason(void **state)
{
    (void)state;
    rc_meter *meter = NULL;
    rc_error err;
    assert_int_equal(open_folder("absent", &meter, &err), RC_EUNAVAILABLE);
    assert_contains(err.message, "absent has no RAPL package");
    add_zone("garbled/intel-rapl:0", "package-0", "1,5");
    assert_int_equal(open_folder("garbled", &meter, &err), RC_EUNAVAILABLE);
    assert_contains(err.message, "energy_uj: expected microjoules, got \"1,5\"");
    assert_null(meter);
}

/* Root may read anything, so it first becomes nobody, inside the folder. */
static rc_status open_unprivileged(void *folder, rc_channel *channel, rc_error *err)
{
    (void)channel;
    rc_meter *meter = NULL;
    if (chdir(folder) != 0 || (geteuid() == 0 && setuid(65534) != 0))
        return RC_FAIL(err, RC_EFAILED, "cannot give up privileges");
    g_setenv("ROOFCAST_POWERCAP", ".", TRUE);
    return rc_meter_open_host(&meter, err);
}

static void a_forbidden_counter_gives_the_remedy(void **state)
{
    (void)state;
    const char *zone = "forbidden/intel-rapl:0";
    add_zone(zone, "package-0", "1");
    const char *folder = scratch_file("forbidden", NULL);
    g_chmod(folder, 0755);
    g_chmod(scratch_file(zone, NULL), 0755);
    g_chmod(zone_file(zone, "name", NULL), 0644);
    g_chmod(zone_file(zone, "energy_uj", NULL), 0);
    rc_error err;
    const rc_child_task task = {"the test", open_unprivileged, .context = (void *)folder};
    assert_int_equal(rc_child_call(&task, &err), RC_EUNAVAILABLE);
    assert_contains(err.message, "energy_uj is forbidden");
}

static rc_status nap(void *calls, rc_error *err)
{
    (void)err;
    ++*(int *)calls;
    g_usleep(100);
    return RC_OK;
}

static rc_status measure_gpu(const char *id, rc_meter_reading *reading, int *calls, rc_error *err)
{
    rc_device_facts gpu;
    rc_meter *meter = NULL;
    rc_status status = rc_discover_device(id, &gpu, err);
    if (status == RC_OK)
        status = rc_meter_open(&gpu, &meter, err);
    if (status == RC_OK)
        status = rc_meter_measure(meter, nap, calls, 1, reading, err);
    rc_meter_close(meter);
    return status;
}

static void short_work_is_repeated_until_the_counter_resolves_it(void **state)
{
    (void)state;
    stand_in_nvidia();
    rc_meter_reading reading = {0};
    int calls = 0;
    rc_error err;
    assert_ok(measure_gpu("cuda:0", &reading, &calls, &err), err);
    assert_true(calls > 1);
    assert_near(reading.power_w, 250, 0.25);
    assert_near(reading.energy_j, reading.power_w * reading.time_s, 1e-12);
}

static void a_gpu_without_a_usable_counter_gives_a_reason_not_zero(void **state)
{
    const char *const cases[][4] = {
        {"GPUS", "2", "cuda:1", "NVML cannot find this GPU"},
        {"nvmlInit_v2", "9", "cuda:0", "NVML cannot start"},
        {"PARTITIONED", "1", "cuda:0", "partitioned"},
        {"nvmlDeviceGetTotalEnergyConsumption", "3", "cuda:0", "energy: Not Supported"},
        {"WATTS", "0", "cuda:0", "stood still"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stand_in_reset(state);
        stand_in_nvidia();
        stand_in_order(cases[i][0], cases[i][1]);
        rc_meter_reading reading;
        int calls = 0;
        rc_error err;
        assert_int_equal(measure_gpu(cases[i][2], &reading, &calls, &err), RC_EUNAVAILABLE);
        assert_contains(err.message, cases[i][3]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(packages_and_memory_count_once, stand_in_reset),
        cmocka_unit_test_teardown(wraps_between_readings_are_seen, stand_in_reset),
        cmocka_unit_test_teardown(an_absent_or_garbled_counter_gives_a_reason, stand_in_reset),
        cmocka_unit_test_teardown(a_forbidden_counter_gives_the_remedy, stand_in_reset),
        cmocka_unit_test_teardown(short_work_is_repeated_until_the_counter_resolves_it,
                                  stand_in_reset),
        cmocka_unit_test_teardown(a_gpu_without_a_usable_counter_gives_a_reason_not_zero,
                                  stand_in_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
