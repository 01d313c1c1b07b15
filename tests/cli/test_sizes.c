/* The -s option. */
#include "cli/sizes.h"
#include "tests/support/check.h"

/* Every case of the sweep, as "n=1 m=2; n=1 m=3". */
static void check_cases(const char *const *bindings, const char *expected)
{
    rc_error err;
    cli_sweep sweep;
    assert_ok(cli_sweep_parse(bindings, &sweep, &err), err);
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < sweep.case_count; i++) {
        g_autofree char *text = cli_sizes_text(cli_sweep_case(&sweep, i), sweep.size_count);
        g_string_append_printf(all, "%s%s", i ? "; " : "", text);
    }
    cli_sweep_clear(&sweep);
    assert_string_equal(all->str, expected);
}

static void check_refused(const char *const *bindings, const char *reason)
{
    rc_error err;
    cli_sweep sweep;
    assert_int_equal(cli_sweep_parse(bindings, &sweep, &err), RC_EINVAL);
    assert_contains(err.message, reason);
}

#define BINDINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void no_sizes_make_one_case(void **state)
{
    (void)state;
    rc_error err;
    cli_sweep sweep;
    assert_ok(cli_sweep_parse((const char *const[]){NULL}, &sweep, &err), err);
    assert_int_equal(sweep.case_count, 1);
    assert_int_equal(sweep.size_count, 0);
    cli_sweep_clear(&sweep);
}

static void numbers_take_any_decimal_form(void **state)
{
    (void)state;
    check_cases(BINDINGS("n=1e6", "alpha=-0.25", " m = 5000000000 "),
                "n=1000000 alpha=-0.25 m=5000000000");
}

static void lists_are_crossed_with_the_last_fastest(void **state)
{
    (void)state;
    check_cases(BINDINGS("n=1,2", "m=3, 4"), "n=1 m=3; n=1 m=4; n=2 m=3; n=2 m=4");
}

static void one_option_may_bind_several_names(void **state)
{
    (void)state;
    check_cases(BINDINGS("n=100 steps=20"), "n=100 steps=20");
    check_cases(BINDINGS("n=1,2,größe=3"), "n=1 größe=3; n=2 größe=3");
}

static void ranges_are_geometric_and_keep_both_ends(void **state)
{
    (void)state;
    check_cases(BINDINGS("n=1e3..1e6"), "n=1000; n=10000; n=100000; n=1000000");
    check_cases(BINDINGS("n=256..1500"), "n=256; n=512; n=1024; n=1500");
    check_cases(BINDINGS("n=100..1000:3"), "n=100; n=316; n=1000");
    check_cases(BINDINGS("n=1..3:50"), "n=1; n=2; n=3");
    check_cases(BINDINGS("n=7..7"), "n=7");
    check_cases(BINDINGS("x=0.25..1,9"), "x=0.25; x=0.5; x=1; x=9");
}

static void malformed_sizes_are_refused_with_the_cause(void **state)
{
    (void)state;
    check_refused(BINDINGS("1000"), "expected NAME=VALUE");
    check_refused(BINDINGS(""), "expected NAME=VALUE");
    check_refused(BINDINGS("n="), "expected a number");
    check_refused(BINDINGS("n=10k"), "got \"10k\"");
    check_refused(BINDINGS("n=nan"), "expected a number");
    check_refused(BINDINGS("n=1e999"), "expected a number");
    check_refused(BINDINGS("n=1,"), "expected a number");
    check_refused(BINDINGS("n=1,000,000"), "commas separate");
    check_refused(BINDINGS("n=0..10"), "0 < LOW <= HIGH");
    check_refused(BINDINGS("n=10..1"), "0 < LOW <= HIGH");
    check_refused(BINDINGS("n=0.1...5"), "0 < LOW <= HIGH");
    check_refused(BINDINGS("n=1..10:1"), "points");
    check_refused(BINDINGS("n=1", "n=2"), "n is given twice");
}

static void a_sweep_is_limited(void **state)
{
    (void)state;
    check_refused(BINDINGS("a=1..1e50", "b=1..1e50", "c=1..1e50"), "at most 10000 cases");
    check_refused(BINDINGS("a=1e9..1e12:9000,1e13..1e14:9000"), "at most 10000 cases");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sizes_make_one_case),
        cmocka_unit_test(numbers_take_any_decimal_form),
        cmocka_unit_test(lists_are_crossed_with_the_last_fastest),
        cmocka_unit_test(one_option_may_bind_several_names),
        cmocka_unit_test(ranges_are_geometric_and_keep_both_ends),
        cmocka_unit_test(malformed_sizes_are_refused_with_the_cause),
        cmocka_unit_test(a_sweep_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
