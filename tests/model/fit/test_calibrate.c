/* Calibration and anchoring recover corrections that were planted. */
#include <math.h>

#include "roofcast/calibrate.h"
#include "tests/support/check.h"
#include "tests/support/workloads.h"

static const char *const CASES[][2] = {
    {"monte_carlo", "streams=1e6 draws=100"},
    {"monte_carlo", "streams=3e6 draws=50"},
    {"mandelbrot", "n=3000 limit=30"},
    {"mandelbrot", "n=4000 limit=20"},
    {"sobel", "w=8000 h=4000"},
    {"sobel", "w=9000 h=9000"},
    {"heat3d", "n=300"},
    {"heat3d", "n=400"},
    {"triad", "n=1e7"},
    {"triad", "n=5e7"},
    {"convolve", "w=4000 h=2000 k=9"},
    {"convolve", "w=4000 h=2000 k=5"},
};
enum {
    COUNT = G_N_ELEMENTS(CASES)
};

static void a_planted_coefficient_is_found_despite_an_outlier(void **state)
{
    (void)state;
    rc_profile *truth = profile_named("h100"), *profile = profile_named("h100");
    rc_device_set_coefficient(truth, rc_profile_find(truth, "cuda:0"), "issue_scale", 1.8);
    rc_observation seen[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        seen[i] = (rc_observation){.app = CASES[i][0],
                                   .workload = workload_of_app(CASES[i][0], CASES[i][1])};
        seen[i].measured_s = prediction_of(seen[i].workload, truth, "cuda:0")->compute_s;
    }
    seen[0].measured_s *= 10;
    rc_calibration *fit = NULL;
    rc_error err;
    assert_ok(rc_calibrate(profile, "cuda:0", seen, COUNT, NULL, NULL, &fit, &err), err);
    assert_true(fit->applied);
    assert_between(fit->after.median, 0, fit->before.median / 3);
    assert_near(rc_device_coefficient(rc_profile_find(profile, "cuda:0"), "issue_scale", 0), 1.8,
                0.08);
    rc_calibration_destroy(fit);

    assert_int_equal(rc_calibrate(profile, "cuda:0", seen, 4, NULL, NULL, &fit, &err), RC_EINVAL);
    assert_contains(err.message, "runs of 2 applications");
}

/* The factor by which runs that took `slowdown` times their prediction move `target`. */
static double anchored(const rc_prediction *target, const rc_prediction *run, double slowdown)
{
    double before_s = target->compute_s;
    rc_anchor anchors[] = {{run, slowdown * run->compute_s}, {run, slowdown * run->compute_s}};
    rc_error err;
    assert_ok(rc_prediction_anchor((rc_prediction *)target, anchors, 2, &err), err);
    assert_between(target->compute_s, target->compute_interval_s[0], target->compute_interval_s[1]);
    return target->compute_s / before_s;
}

static void small_runs_correct_a_large_one_on_the_same_device(void **state)
{
    (void)state;
    const rc_profile *h100 = profile_named("h100");
    const rc_prediction *small = prediction_of(workload_of_app("nbody", "n=4000"), h100, "cpu");
    const rc_workload *large = workload_of_app("nbody", "n=400000");
    const rc_prediction *cpu = prediction_of(large, h100, "cpu");
    double width = cpu->compute_interval_s[1] / cpu->compute_interval_s[0];
    assert_near(anchored(cpu, small, 2), 2, 0.1);
    assert_between(cpu->compute_interval_s[1] / cpu->compute_interval_s[0], 1, 0.7 * width);
    /* The work is counted exactly, so a slow CPU run says nothing about the GPU. */
    assert_near(anchored(prediction_of(large, h100, "cuda:0"), small, 2), 1, 0);
}

static void one_cpu_run_corrects_guessed_work_on_a_gpu(void **state)
{
    (void)state;
    const char *yaml =
        "sizes: [n]\nsteps: [{kernel: k, items: n, flops: 5000 * n, bytes_read: 8 * n}]\n";
    const rc_profile *h100 = profile_named("h100");
    const rc_prediction *cpu = prediction_of(workload_from(yaml, "n=1e6"), h100, "cpu");
    assert_between(anchored(prediction_of(workload_from(yaml, "n=1e9"), h100, "cuda:0"), cpu, 4),
                   2.8, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_planted_coefficient_is_found_despite_an_outlier),
        cmocka_unit_test(small_runs_correct_a_large_one_on_the_same_device),
        cmocka_unit_test(one_cpu_run_corrects_guessed_work_on_a_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
