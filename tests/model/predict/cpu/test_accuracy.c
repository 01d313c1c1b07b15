/* The CPU model against recorded runs, from the profiles that were measured beside them. */

#include <math.h>

#include "tests/support/check.h"
#include "tests/support/runs.h"
#include "tests/support/workloads.h"

static double predicted_s(const rc_run *run, const rc_profile *profile)
{
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (size_t i = 0; i < run->size_count; i++)
        g_string_append_printf(sizes, "%s%s=%.0f", i > 0 ? " " : "", run->sizes[i].name,
                               run->sizes[i].value);
    const rc_prediction *prediction =
        prediction_of(workload_of_app(run->app, sizes->str), profile, "cpu");
    assert_true(prediction->floor_s <= run->compute_s);
    return prediction->compute_s;
}

static rc_error_summary compare(const char *machine, const char *path, double shortest_s,
                                guint count)
{
    const rc_profile *profile = profile_named(machine);
    g_autoptr(rc_runs) runs = rc_runs_create();
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(double));
    rc_error err;
    assert_ok(rc_runs_load(runs, path, &err), err);
    for (size_t i = 0; i < rc_runs_count(runs); i++) {
        const rc_run *run = rc_runs_get(runs, i);
        if (!g_str_equal(run->device, "cpu") || run->compute_s < shortest_s)
            continue;
        double error = fabs(predicted_s(run, profile) / run->compute_s - 1);
        g_array_append_val(found, error);
    }
    assert_int_equal(found->len, count);
    rc_error_summary summary = rc_errors_summarise(&g_array_index(found, double, 0), found->len);
    print_message("%s: median error %.3f, mean %.3f\n", machine, summary.median, summary.mean);
    return summary;
}

static void the_h100_host_is_predicted(void **state)
{
    (void)state;
    rc_error_summary host = compare("h100", "validation/data/h100/times.csv", 0, 112);
    assert_between(host.median, 0, 0.20);
    assert_between(host.mean, 0, 0.25);
}

/* Two sittings on this shared machine differ by as much as these bounds. */
static void two_zen4_cores_are_predicted(void **state)
{
    (void)state;
    rc_error_summary epyc =
        compare("epyc-genoa-2core", "validation/data/epyc-genoa-2core/runs.csv", 100e-6, 148);
    assert_between(epyc.median, 0, 0.25);
    assert_between(epyc.mean, 0, 0.28);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_h100_host_is_predicted),
        cmocka_unit_test(two_zen4_cores_are_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
