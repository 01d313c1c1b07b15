/* scripts/bench-peers, with stand-ins for the tools that it compares. */
#include <glib/gstdio.h>

#include "model/support/child.h"
#include "tests/support/check.h"

static void stand_in(const char *name, const char *script)
{
    assert_int_equal(g_chmod(scratch_file(name, script), 0700), 0);
}

static rc_child_outcome run(const char *const *argv)
{
    g_autofree char *path = g_strconcat("PATH=", scratch_file("bin", NULL), ":/usr/bin:/bin", NULL);
    rc_child_program program = {
        .argv = argv, .environment = (const char *const[]){path, "ROOFCAST=roofcast", NULL}};
    rc_child_outcome outcome;
    rc_child_run(&program, &outcome, NULL);
    return outcome;
}

static void medians_are_compared_with_the_peers_best_kernel(void **state)
{
    (void)state;
    const char *samples = scratch_file("samples", "read\troofcast\t99e9\nread\troofcast\t2e9\n"
                                                  "read\troofcast\t100e9\nread\tload_sse\t50e9\n"
                                                  "read\tload_avx\t90e9\nread\tload_avx\t110e9\n"
                                                  "copy\troofcast\t9e9\ncopy\tcopy_avx\t10e9\n");
    rc_child_outcome outcome =
        run((const char *const[]){"scripts/bench-peers", "-r", "0", "-o", samples, NULL});
    assert_contains(outcome.output, "| read | 99.0 | 100.0 | load_avx | 0.990 |");
    assert_contains(outcome.output, "1 of 2 fall short");
    assert_int_equal(outcome.exit_status, 1);
    rc_child_outcome_clear(&outcome);
}

static void an_opencl_device_meets_clpeaks_best_width(void **state)
{
    (void)state;
    stand_in("bin/roofcast", "#!/bin/sh\n"
                             "echo '\"peak_flops_f32\": 2.4e11,'\n"
                             "echo '\"peak_flops_f64\": 120000000000,'\n"
                             "echo '\"memory_read_bytes_per_s\": 120e9'\n");
    stand_in("bin/clpeak", "#!/bin/sh\n"
                           "echo '    Clock frequency : 2596 MHz'\n"
                           "echo '      float   : 9.50'\n"
                           "echo '      float8  : 120.00'\n"
                           "echo '      float16 : 80.00'\n");
    rc_child_outcome outcome =
        run((const char *const[]){"scripts/bench-peers", "-r", "1", "-g", "opencl:0", NULL});
    assert_contains(outcome.output, "| peak f32, opencl:0 | 240.0 | 120.0 | clpeak | 2.000 |");
    assert_int_equal(outcome.exit_status, 0);
    rc_child_outcome_clear(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_are_compared_with_the_peers_best_kernel),
        cmocka_unit_test(an_opencl_device_meets_clpeaks_best_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
