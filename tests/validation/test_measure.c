/* Running users' code: what the harness takes, and how each kind of failure is reported. */
#include <math.h>

#include "tests/support/runs.h"
#include "tests/support/stand_in.h"

static const rc_run_options through_openmp = {.ported = true};

static rc_descriptor *source(const char *name, const char *text)
{
    return descriptor_at(scratch_file(name, text));
}

/* The port comes from the descriptor, so agreement shows that the original got the same inputs. */
static void check_source(const char *name, const char *text, rc_case sizes)
{
    g_autoptr(rc_descriptor) descriptor = source(name, text);
    g_autoptr(rc_runs) runs = rc_runs_create();
    assert_non_null(descriptor->function);
    assert_timed(run_briefly(runs, descriptor, sizes, through_openmp));
}

static void a_whole_program_with_statics_and_globals_is_run(void **state)
{
    (void)state;
    check_source("my \"own\" é/step.c",
                 "static double grid[40][3], total = 2;\n"
                 "static const int weight[3] = {1, 2, 3};\n"
                 "float *heap;\n"
                 "int n;\n"
                 "void from_another_file(void);\n"
                 "static inline void step(void) {\n"
                 "    for (int i = 0; i < n; i++) heap[i] += grid[i % 40][1] * weight[i % 3];\n"
                 "    total += heap[0];\n"
                 "}\n"
                 "int main(void) { from_another_file(); step(); }\n",
                 SIZES({"n", 100}));
}

static void rows_and_records_are_passed_as_the_source_takes_them(void **state)
{
    (void)state;
    check_source("rows.c",
                 "struct gain { float low, high; char on; };\n"
                 "float rows(int n, double **a, struct gain g) {\n"
                 "    for (int i = 0; i < n; i++)\n"
                 "        for (int j = 0; j < n + 2; j++) a[i][j] = a[i][j] * g.high + i * g.on;\n"
                 "    g.low += 1;\n"
                 "    return g.low;\n"
                 "}\n",
                 SIZES({"n", 9}));
}

static void a_port_that_computes_something_else_is_not_timed(void **state)
{
    (void)state;
    g_autoptr(rc_descriptor) descriptor = source(
        "scale.c", "#ifndef GAIN\n#define GAIN 2\n#endif\n"
                   "void scale(int n, float *x) { for (int i = 0; i < n; i++) x[i] *= GAIN; }\n");
    g_autoptr(rc_runs) runs = rc_runs_create();
    /* The original is built with another gain than the one that was extracted. */
    rc_run_options options = {.ported = true, .cflags = "-O0 -DGAIN=2.5f"};
    const rc_run *run = run_briefly(runs, descriptor, SIZES({"n", 50}), options);
    assert_int_equal(run->outcome, RC_RUN_WRONG);
    assert_near(run->difference, 0.2, 1e-6);
    assert_true(isnan(run->compute_s));
    assert_contains(run->note, "x differs");
    options.tolerance = 0.25;
    assert_timed(run_briefly(runs, descriptor, SIZES({"n", 50}), options));
}

static void each_call_starts_from_the_same_inputs(void **state)
{
    (void)state;
    /* A second call on changed inputs would write far outside the array. */
    g_autoptr(rc_descriptor) descriptor = descriptor_from(
        "name: once\nparameters: ['int x[5000] = ramp(0, 0)']\nglobals: [int calls = 0]\n"
        "steps: ['x[(x[4999] + calls) * 5024] = 0', 'x[4999] = 1', calls += 1]\n");
    g_autoptr(rc_runs) runs = rc_runs_create();
    assert_timed(run_briefly(runs, descriptor, (rc_case){0}, (rc_run_options){0}));
}

static void a_failed_case_does_not_stop_the_others(void **state)
{
    (void)state;
    g_autoptr(rc_descriptor) descriptor = descriptor_from(
        "name: risky\nparameters: [long n, int at, int forever, 'int x[n]']\n"
        "steps:\n- x[at] = 1\n- while: forever && x[at] == 1\n  do: ['x[1] += 1']\n");
    const rc_case cases[] = {
        SIZES({"n", 16}, {"at", 16}, {"forever", 0}),
        SIZES({"n", 16}, {"at", 0}, {"forever", 1}),
        SIZES({"n", 1e15}, {"at", 0}, {"forever", 0}),
        SIZES({"n", 16}, {"at", 0}, {"forever", 0}),
    };
    rc_run_options options = {
        .cflags = "-O0", .budget_s = 1e-6, .time_limit_s = 2, .skip_energy = true};
    g_autoptr(rc_runs) runs = rc_runs_create();
    rc_error err;
    assert_ok(rc_runs_measure(runs, descriptor, cases, G_N_ELEMENTS(cases), &options, &err), err);
    assert_int_equal(rc_runs_get(runs, 0)->outcome, RC_RUN_FAILED);
    assert_contains(rc_runs_get(runs, 0)->note, "in the function as written");
    assert_int_equal(rc_runs_get(runs, 1)->outcome, RC_RUN_FAILED);
    assert_contains(rc_runs_get(runs, 1)->note, "2 s");
    assert_int_equal(rc_runs_get(runs, 2)->outcome, RC_RUN_TOO_LARGE);
    assert_timed(rc_runs_get(runs, 3));
}

static void what_stops_every_case_is_an_error(void **state)
{
    (void)state;
    g_autoptr(rc_descriptor) descriptor =
        descriptor_from("name: app\nparameters: [int n, 'int x[n]']\nsteps: ['x[0] = 1']\n");
    const struct {
        rc_run_options options;
        const char *size, *message;
        rc_status status;
    } cases[] = {
        {{0}, "m", "m", RC_EINVAL},
        {{.cflags = "-fno-such-flag"}, "n", "-fno-such-flag", RC_EINVAL},
        {{.cflags = "'open"}, "n", "compiler flags", RC_EINVAL},
        {{.cc = "no-such-compiler"}, "n", "no-such-compiler", RC_EUNAVAILABLE},
        {{.device = "opencl:99"}, "n", "opencl:99", RC_EUNAVAILABLE},
        {{.split_steps = 2}, "n", "second device", RC_EINVAL},
    };
    g_autoptr(rc_runs) runs = rc_runs_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rc_error err;
        assert_int_equal(rc_runs_measure(runs, descriptor, &SIZES({cases[i].size, 4}), 1,
                                         &cases[i].options, &err),
                         cases[i].status);
        assert_contains(err.message, cases[i].message);
    }
    assert_int_equal(rc_runs_count(runs), 0);
}

static void a_gpu_run_counts_its_launches_and_copies(void **state)
{
    (void)state;
    require_device("opencl:0");
    g_autoptr(rc_descriptor) descriptor = descriptor_at("apps/stencils/jacobi2d.c");
    g_autoptr(rc_runs) runs = rc_runs_create();
    const rc_run *run = run_briefly(runs, descriptor, SIZES({"n", 20}, {"steps", 3}),
                                    (rc_run_options){.device = "opencl"});
    assert_timed(run);
    assert_string_equal(run->device, "opencl:0");
    assert_true(run->launches == 6 && run->bytes_in == 6400 && run->bytes_out == 6400);
    assert_true(run->offload_s > 0 && run->transfer_s > 0 && run->compile_s > 0);
}

static void a_split_stencil_exchanges_only_its_halos(void **state)
{
    (void)state;
    require_device("opencl:0");
    g_autoptr(rc_descriptor) descriptor = descriptor_at("apps/stencils/jacobi2d.c");
    g_autoptr(rc_runs) runs = rc_runs_create();
    run_briefly(
        runs, descriptor, SIZES({"n", 102}, {"steps", 3}),
        (rc_run_options){.device = "opencl:0", .split_steps = 2, .threads = 3, .tolerance = 1e-12});
    for (size_t i = 0; i < 3; i++)
        assert_timed(rc_runs_get(runs, i));
    const rc_run *none = rc_runs_get(runs, 0), *half = rc_runs_get(runs, 1);
    assert_true(none->gpu_share == 0 && none->launches == 0 && none->bytes_in == 0);
    /* 50 of 100 rows of both arrays, their edges, and a row of halo for each sweep. */
    assert_true(half->gpu_share == 0.5 && half->launches == 6);
    assert_between(half->bytes_in / (8 * 102), 100, 110);
    assert_between(half->bytes_out / (8 * 102), 99, 106);
}

static void splits_with_reductions_and_host_code_are_correct(void **state)
{
    (void)state;
    require_device("opencl:0");
    rc_run_options options = {.device = "opencl:0", .split_steps = 3, .tolerance = 1e-6};
    g_autoptr(rc_descriptor) power = descriptor_at("apps/linear_algebra/power_method.c");
    g_autoptr(rc_descriptor) lu = descriptor_at("apps/linear_algebra/lu.c");
    g_autoptr(rc_descriptor) control = descriptor_at("tests/fixtures/ports/control.yaml");
    g_autoptr(rc_runs) runs = rc_runs_create();
    run_briefly(runs, power, SIZES({"n", 21}, {"steps", 3}), options);
    run_briefly(runs, lu, SIZES({"n", 19}), options);
    assert_contains(run_briefly(runs, control, SIZES({"n", 701}), options)->note, "held keeps");
    assert_int_equal(rc_runs_count(runs), 12);
    for (size_t i = 0; i < 12; i++)
        assert_timed(rc_runs_get(runs, i));
}

static void a_device_that_fails_or_is_too_small_is_reported(void **state)
{
    (void)state;
    stand_in_nvidia();
    g_autoptr(rc_descriptor) descriptor = descriptor_at("apps/streaming/saxpy.c");
    g_autoptr(rc_runs) runs = rc_runs_create();
    rc_run_options options = {.device = "cuda:0"};
    /* The stand-in has 64 MiB, and its kernels do nothing. */
    const rc_run *run = run_briefly(runs, descriptor, SIZES({"n", 1e7}), options);
    assert_int_equal(run->outcome, RC_RUN_TOO_LARGE);
    assert_contains(run->note, "the device has 64");
    assert_int_equal(run_briefly(runs, descriptor, SIZES({"n", 99}), options)->outcome,
                     RC_RUN_WRONG);
    stand_in_order("saxpy_kernel", "700");
    run = run_briefly(runs, descriptor, SIZES({"n", 99}), options);
    assert_int_equal(run->outcome, RC_RUN_FAILED);
    assert_contains(run->note, "in the port");
}

static void power_is_measured_where_there_is_a_counter(void **state)
{
    (void)state;
    stand_in_nvidia();
    stand_in_set("ROOFCAST_POWERCAP", scratch_file("no-powercap", NULL));
    g_autoptr(rc_descriptor) descriptor =
        descriptor_from("name: app\nparameters: ['int x[1]']\nsteps: ['x[0] = 1']\n");
    g_autoptr(rc_runs) runs = rc_runs_create();
    rc_error err;
    static const char *const devices[] = {"cuda:0", "cpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        rc_run_options options = {.device = devices[i], .cflags = "-O0", .budget_s = 1e-6};
        assert_ok(rc_runs_measure(runs, descriptor, &(rc_case){0}, 1, &options, &err), err);
    }
    assert_true(rc_runs_get(runs, 0)->power_w > 0);
    assert_true(isnan(rc_runs_get(runs, 1)->power_w));
    assert_contains(rc_runs_get(runs, 1)->note, "no-powercap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_program_with_statics_and_globals_is_run),
        cmocka_unit_test(rows_and_records_are_passed_as_the_source_takes_them),
        cmocka_unit_test(a_port_that_computes_something_else_is_not_timed),
        cmocka_unit_test(each_call_starts_from_the_same_inputs),
        cmocka_unit_test(a_failed_case_does_not_stop_the_others),
        cmocka_unit_test(what_stops_every_case_is_an_error),
        cmocka_unit_test(a_gpu_run_counts_its_launches_and_copies),
        cmocka_unit_test(a_split_stencil_exchanges_only_its_halos),
        cmocka_unit_test(splits_with_reductions_and_host_code_are_correct),
        cmocka_unit_test_teardown(power_is_measured_where_there_is_a_counter, stand_in_reset),
        cmocka_unit_test_teardown(a_device_that_fails_or_is_too_small_is_reported, stand_in_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
