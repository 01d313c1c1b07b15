/* The GPU and link models against runs recorded on an H100. */
#include <math.h>

#include "model/predict/gpu/coefficients.h"
#include "model/support/table.h"
#include "roofcast/calibrate.h"
#include "tests/support/check.h"
#include "tests/support/workloads.h"

enum {
    CASES = 112
};

static rc_table *table;
static rc_observation cases[CASES];

static double recorded(size_t row, const char *column)
{
    double value = NAN;
    rc_error err;
    assert_ok(rc_table_number(table, row, column, &value, &err), err);
    return value;
}

static int read_cases(void **state)
{
    (void)state;
    rc_error err;
    assert_ok(rc_table_read("validation/data/h100/times.csv",
                            (const char *const[]){"app", "sizes", NULL}, &table, &err),
              err);
    assert_int_equal(rc_table_row_count(table), CASES);
    for (size_t i = 0; i < CASES; i++) {
        const char *app = rc_table_cell(table, i, "app");
        cases[i] =
            (rc_observation){.app = app,
                             .workload = workload_of_app(app, rc_table_cell(table, i, "sizes")),
                             .measured_s = recorded(i, "gpu_s")};
    }
    return 0;
}

static void launches_and_bytes_are_as_recorded(void **state)
{
    (void)state;
    const rc_profile *h100 = profile_named("h100");
    for (size_t i = 0; i < CASES; i++) {
        const rc_prediction *p = prediction_of(cases[i].workload, h100, "cuda:0");
        assert_near(p->launches, recorded(i, "launches"), 0);
        assert_near(p->bytes_in, recorded(i, "bytes_in"), 0);
        assert_near(p->bytes_out, recorded(i, "bytes_out"), 0);
    }
}

static void times_and_power_meet_their_targets(void **state)
{
    (void)state;
    const rc_profile *h100 = profile_named("h100");
    double compute[CASES], offload[CASES], power[CASES], covered = 0;
    for (size_t i = 0; i < CASES; i++) {
        const rc_prediction *p = prediction_of(cases[i].workload, h100, "cuda:0");
        const double *interval = p->compute_interval_s, measured_s = cases[i].measured_s;
        compute[i] = fabs(p->compute_s / measured_s - 1);
        offload[i] = fabs(p->total_s / recorded(i, "offload_s") - 1);
        power[i] = fabs(p->energy_j / p->compute_s / recorded(i, "gpu_watts") - 1);
        covered += measured_s >= interval[0] && measured_s <= interval[1];
        assert_between(interval[1] / interval[0], 1, 1.8);
        assert_between(p->floor_s, 0, measured_s);
    }
    assert_between(rc_errors_summarise(compute, CASES).mean, 0, 0.10);
    assert_between(rc_errors_summarise(compute, CASES).p90, 0, 0.25);
    assert_between(rc_errors_summarise(offload, CASES).median, 0, 0.15);
    assert_int_equal(rc_errors_summarise(power, CASES).count, 28);
    assert_between(rc_errors_summarise(power, CASES).mean, 0, 0.15);
    assert_between(covered / CASES, 0.85, 1);
}

/* The defaults were fitted to these runs, so cross-validation starts from values that were not. */
static void coefficients_fitted_without_an_application_predict_it(void **state)
{
    (void)state;
    static const double unfitted[RC_GPU_COEFFICIENT_COUNT] = {
        [RC_GPU_RATE_OVERLAP] = 5, [RC_GPU_LATENCY_OVERLAP] = 3, [RC_GPU_ISSUE_SCALE] = 1,
        [RC_GPU_CHAIN_SCALE] = 1,  [RC_GPU_BLOCK_CYCLES] = 400,  [RC_GPU_FILL_PASSES] = 0.25,
        [RC_GPU_L1_SHARE] = 1,     [RC_GPU_L2_SHARE] = 1,        [RC_GPU_BURST_SHARE] = 0.5,
        [RC_GPU_L2_SCALE] = 1,     [RC_GPU_PARTIAL_STORE] = 0.5, [RC_GPU_ATOMIC_SCALE] = 1};
    rc_profile *h100 = profile_named("h100");
    for (int k = 0; k < RC_GPU_COEFFICIENT_COUNT; k++)
        rc_device_set_coefficient(h100, rc_profile_find(h100, "cuda:0"),
                                  rc_gpu_coefficients[k].name, unfitted[k]);
    rc_calibration *fit = NULL;
    rc_error err;
    assert_ok(rc_calibrate(h100, "cuda:0", cases, CASES, NULL, NULL, &fit, &err), err);
    print_message("mean %.3f, median %.3f, 90th percentile %.3f, factor %.3f, coverage %.3f\n",
                  fit->after.mean, fit->after.median, fit->after.p90, fit->interval_factor,
                  fit->coverage);
    assert_int_equal(fit->app_count, 28);
    assert_between(fit->after.mean, 0, 0.10);
    assert_between(fit->after.p90, 0, 0.25);
    assert_between(fit->coverage, 0.85, 1);
    assert_between(fit->interval_factor, 1, sqrt(1.8));
    rc_calibration_destroy(fit);
}

/* roofcast's own profile, ports and timing, on the corpus and on the applications written later. */
static void a_measured_profile_predicts_its_own_runs(void **state)
{
    (void)state;
    g_autoptr(rc_table) runs = NULL;
    rc_error err;
    assert_ok(rc_table_read("validation/data/h100-measured/runs.csv",
                            (const char *const[]){"app", "sizes", NULL}, &runs, &err),
              err);
    const rc_profile *profile = profile_named("h100-measured");
    size_t count = rc_table_row_count(runs);
    g_autofree double *errors = g_new(double, count);
    for (size_t row = 0; row < count; row++) {
        errors[row] = NAN;
        if (!g_str_equal(rc_table_cell(runs, row, "device"), "cuda:0"))
            continue;
        double measured_s = NAN;
        assert_ok(rc_table_number(runs, row, "compute_s", &measured_s, &err), err);
        const rc_workload *workload =
            workload_of_app(rc_table_cell(runs, row, "app"), rc_table_cell(runs, row, "sizes"));
        errors[row] = fabs(prediction_of(workload, profile, "cuda:0")->compute_s / measured_s - 1);
    }
    rc_error_summary summary = rc_errors_summarise(errors, count);
    assert_between(summary.count, 190, 1000);
    assert_between(summary.median, 0, 0.10);
    assert_between(summary.mean, 0, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_and_bytes_are_as_recorded),
        cmocka_unit_test(times_and_power_meet_their_targets),
        cmocka_unit_test(a_measured_profile_predicts_its_own_runs),
        cmocka_unit_test(coefficients_fitted_without_an_application_predict_it),
    };
    return cmocka_run_group_tests(tests, read_cases, NULL);
}
