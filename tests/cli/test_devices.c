/* `roofcast devices`, with drivers that work, are missing, crash and hang. */
#include "tests/support/command.h"
#include "tests/support/stand_in.h"

static int set_up(void **state)
{
    (void)state;
    stand_in_nvidia();
    stand_in_set("ROOFCAST_OPENCL", "/no/such/libOpenCL.so");
    return 0;
}

static void devices_are_results_and_missing_interfaces_have_reasons(void **state)
{
    (void)state;
    stand_in_order("GPUS", "2");
    command_run run = roofcast_ok("devices", "--format", "json");
    assert_int_equal(json_array_size(run.results), 3);
    assert_string_equal(result_text(run.results, 0, "device"), "cpu");
    assert_string_equal(result_text(run.results, 2, "device"), "cuda:1");
    assert_string_equal(result_text(run.results, 2, "kind"), "gpu");
    assert_near(result_number(run.results, 2, "compute_units"), 3, 0);
    assert_near(result_number(run.results, 2, "memory_bytes"), 64 << 20, 0);
    json_t *missing = json_object_get(run.json, "unavailable");
    assert_string_equal(result_text(missing, 0, "interface"), "opencl");
    assert_contains(result_text(missing, 0, "reason"), "/no/such/libOpenCL.so");
    assert_contains(roofcast_ok("devices").out, "cuda:1  Stand-in 1");
}

static void a_driver_that_crashes_or_hangs_costs_only_its_own_devices(void **state)
{
    (void)state;
    stand_in_order("cuInit", "crash");
    const char *out = roofcast_ok("devices").out;
    assert_contains(out, "\ncpu ");
    assert_contains(out, "No cuda device: listing the cuda devices crashed (Segmentation fault)");

    stand_in_order("cuInit", "hang");
    stand_in_set("ROOFCAST_DRIVER_TIMEOUT", "0.5");
    assert_contains(roofcast_ok("devices").out, "cuda devices did not finish within 0.5 s");
}

static void hidden_gpus_are_explained(void **state)
{
    (void)state;
    stand_in_order("cuInit", "100");
    stand_in_set("CUDA_VISIBLE_DEVICES", "7");
    assert_contains(roofcast_ok("devices").out, "no GPU with CUDA_VISIBLE_DEVICES=\"7\"");
}

static void a_bad_time_limit_is_refused(void **state)
{
    (void)state;
    stand_in_set("ROOFCAST_DRIVER_TIMEOUT", "1,5");
    assert_contains(roofcast_exits(2, "devices").err, "expected a positive number of seconds");
}

static void opencl_without_a_platform_names_the_remedy(void **state)
{
    (void)state;
    stand_in_opencl();
    stand_in_order("NO_F64", "1");
    assert_contains(roofcast_ok("devices").out, "no double precision");
    stand_in_order("clGetPlatformIDs", "-1001");
    assert_contains(roofcast_ok("devices").out, "no OpenCL platform is installed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(devices_are_results_and_missing_interfaces_have_reasons,
                                        set_up, stand_in_reset),
        cmocka_unit_test_setup_teardown(a_driver_that_crashes_or_hangs_costs_only_its_own_devices,
                                        set_up, stand_in_reset),
        cmocka_unit_test_setup_teardown(hidden_gpus_are_explained, set_up, stand_in_reset),
        cmocka_unit_test_setup_teardown(a_bad_time_limit_is_refused, set_up, stand_in_reset),
        cmocka_unit_test_teardown(opencl_without_a_platform_names_the_remedy, stand_in_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
