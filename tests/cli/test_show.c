/* roofcast show and roofcast import, as a user runs them. */
#include <math.h>
#include <string.h>

#include "tests/support/browser.h"
#include "tests/support/command.h"

#define FIXTURE "tests/fixtures/profile_v1.yaml"

static void gives_each_devices_headline_figures(void **state)
{
    (void)state;
    json_t *results = roofcast_results("show", "h100");
    assert_int_equal(json_array_size(results), 2);
    assert_string_equal(result_text(results, 0, "kind"), "cpu");
    assert_string_equal(result_text(results, 1, "device"), "cuda:0");
    assert_near(result_number(results, 1, "peak_flops_f32"), 63e12, 0.01);
    assert_near(result_number(results, 1, "peak_flops_f64"), 33.3e12, 0.01);
    assert_near(result_number(results, 1, "memory_read_bytes_per_s"), 3.2e12, 0.01);
    assert_true(isnan(result_number(roofcast_results("show", FIXTURE), 1, "peak_flops_f64")));
}

static void says_what_is_doubtful_missing_or_borrowed(void **state)
{
    (void)state;
    const char *out = roofcast_ok("show", FIXTURE).out;
    assert_contains(out, "Note: the machine was busy");
    assert_contains(out, "memory_read_bytes_per_s: unsteady");
    assert_contains(out, "could not measure l2.latency_s: the test timed out");
    assert_contains(roofcast_ok("show", "a100").out, "predictions use that of h100");
    assert_int_equal(json_array_size(roofcast_results("show", "a100")), 1);
}

static void a_broken_profile_does_not_hide_the_list(void **state)
{
    (void)state;
    scratch_file("xdg/data/roofcast/profiles/broken.yaml", "devices: [\n");
    command_run run = roofcast_ok("show");
    assert_contains(run.out, "mi300x");
    assert_contains(run.err, "broken is left out");
    assert_contains(roofcast_exits(2, "show", "broken").err, "broken.yaml:2:1");
}

static const char *measured_cpu(const char *name, double single, double read)
{
    g_autofree char *text = g_strdup_printf(
        "devices:\n  cpu:\n    peak_flops_f32: {measured: %.0f, spread: 0.01}\n    peak_flops_f64: "
        "1e11\n"
        "    memory_read_bytes_per_s: {measured: %.0f, spread: 0.2}\n    topology: {cores: 4}\n",
        single, read);
    return scratch_file(name, text);
}

static void marks_only_differences_beyond_the_spread(void **state)
{
    (void)state;
    const char *a = measured_cpu("a.yaml", 2e11, 4e10), *b = measured_cpu("b.yaml", 2.2e11, 4.4e10);
    json_t *differences =
        json_object_get(roofcast_ok("show", a, b, "--format", "json").json, "differences");
    assert_string_equal(result_text(differences, 2, "name"), "memory_read_bytes_per_s");
    assert_true(json_is_true(result_field(differences, 0, "beyond_noise")));
    assert_true(json_is_false(result_field(differences, 1, "beyond_noise")));
    assert_true(json_is_false(result_field(differences, 2, "beyond_noise")));
    assert_contains(roofcast_ok("show", a, b).out, "1.10x  *\n");
    assert_null(strstr(roofcast_ok("show", "h100", "h100").out, "x  *"));
}

static void the_page_has_curves_and_escapes_names(void **state)
{
    (void)state;
    const char *card = scratch_file("card.yaml", "devices: {g: {like: t4, model: <script>&}}\n");
    const char *page = scratch_file("show.html", NULL);
    roofcast_ok("show", "h100", card, "--html", page);
    const char *text = browser_check_page(page);
    assert_contains(text, "Latency of dependent loads");
    assert_contains(text, "to device pinned");
    assert_contains(text, "script");
}

static void imported_files_predict(void **state)
{
    (void)state;
    const char *counts = scratch_file(
        "perf.csv", "1000000,,instructions,15,100.00\n50000000,,cache-misses,15,100.00\n");
    const char *descriptor = scratch_file("program.yaml", NULL);
    assert_contains(roofcast_ok("import", counts, "-o", descriptor).err, "no flops were counted");
    json_t *results =
        roofcast_results("predict", descriptor, "--machine", "h100", "--device", "cuda:0");
    assert_between(result_number(results, 0, "compute_s"), 1e-3, 2e-3);
    assert_contains(roofcast_exits(2, "import", counts, "-o", counts).err, "is also an input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_each_devices_headline_figures),
        cmocka_unit_test(says_what_is_doubtful_missing_or_borrowed),
        cmocka_unit_test(a_broken_profile_does_not_hide_the_list),
        cmocka_unit_test(marks_only_differences_beyond_the_spread),
        cmocka_unit_test(the_page_has_curves_and_escapes_names),
        cmocka_unit_test(imported_files_predict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
