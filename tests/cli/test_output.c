/* Units, tables, JSON and CSV. */
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "tests/support/check.h"

/* Sends standard output to a file until captured() is called with the result. */
static int capture(void)
{
    fflush(stdout);
    int original = dup(STDOUT_FILENO);
    int file = open(scratch_file("stdout", ""), O_WRONLY);
    if (original < 0 || file < 0 || dup2(file, STDOUT_FILENO) < 0)
        check_fail(__FILE__, __LINE__, "cannot redirect standard output");
    close(file);
    return original;
}

static char *captured(int original)
{
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_file("stdout", NULL), &text, NULL, NULL));
    return text;
}

static void quantities_have_three_digits_and_a_prefix(void **state)
{
    (void)state;
    assert_string_equal(cli_seconds(1.234e-5).text, "12.3 us");
    assert_string_equal(cli_seconds(0.0009996).text, "1.00 ms");
    assert_string_equal(cli_seconds(0).text, "0 s");
    assert_string_equal(cli_seconds(1500).text, "1500 s");
    assert_string_equal(cli_seconds(7200).text, "2.00 h");
    assert_string_equal(cli_bytes(49152).text, "48 KiB");
    assert_string_equal(cli_bytes(1.5 * (1 << 30)).text, "1.50 GiB");
    assert_string_equal(cli_si(3.2e12, "B/s").text, "3.20 TB/s");
    assert_string_equal(cli_count(1234).text, "1234");
    assert_string_equal(cli_count(1.2e7).text, "12.0 M");
    assert_string_equal(cli_percent(0.004).text, "0.4%");
    assert_string_equal(cli_percent(0.997).text, "99.7%");
    assert_string_equal(cli_factor(99.96).text, "100x");
    assert_string_equal(cli_seconds(NAN).text, "-");
    assert_string_equal(cli_bytes(INFINITY).text, "-");
}

static void tables_align_by_width_on_the_screen(void **state)
{
    (void)state;
    g_autoptr(cli_table) table = cli_table_create("Name", "Unused", ">Time", NULL);
    cli_table_row(table, "größe", "", "1 s", "行列", "", "10.0 ms", "a\033[2J", "", "-", NULL);
    int original = capture();
    cli_table_print(table, 1);
    g_autofree char *text = captured(original);
    assert_string_equal(text, " Name      Time\n"
                              " größe      1 s\n"
                              " 行列   10.0 ms\n"
                              " a?[2J        -\n");
}

static char *printed_results(cli_format format)
{
    g_autoptr(json_t) results = json_array();
    json_t *first = cli_add_object(results);
    cli_set_text(first, "app", "=1+1, \"sum\"");
    cli_set(first, "sizes", cli_json_sizes((rc_size[]){{"n", 5e9}, {"a", 0.5}}, 2));
    cli_set(first, "time_interval_s", cli_json_interval((double[]){-1.5, 2}));
    cli_set(first, "notes", cli_json_texts((const char *[]){"one", "two"}, 2));
    json_t *second = cli_add_object(results);
    cli_set_text(second, "app", "caf\xe9");
    cli_set(second, "time_interval_s", cli_json_interval((double[]){NAN, NAN}));
    cli_set_number(second, "energy_j", NAN);
    int original = capture();
    cli_print_results(format, results, NULL);
    return captured(original);
}

static void json_has_a_schema_and_null_for_the_unknown(void **state)
{
    (void)state;
    g_autofree char *text = printed_results(CLI_JSON);
    g_autoptr(json_t) printed = json_loads(text, 0, NULL);
    g_autoptr(json_t) expected =
        json_loads("{\"schema\": 1, \"results\": ["
                   "{\"app\": \"=1+1, \\\"sum\\\"\", \"sizes\": {\"n\": 5000000000, \"a\": 0.5},"
                   " \"time_interval_s\": [-1.5, 2], \"notes\": [\"one\", \"two\"]},"
                   "{\"app\": \"caf\\ufffd\", \"time_interval_s\": null, \"energy_j\": null}]}",
                   0, NULL);
    assert_true(json_equal(printed, expected));
}

static void csv_is_flat_and_text_never_becomes_a_formula(void **state)
{
    (void)state;
    g_autofree char *text = printed_results(CLI_CSV);
    assert_string_equal(text, "app,sizes,time_interval_s_low,time_interval_s_high,notes,energy_j\n"
                              "\"'=1+1, \"\"sum\"\"\",n=5000000000 a=0.5,-1.5,2,\"one; two\",\n"
                              "caf\xef\xbf\xbd,,,,,\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_have_three_digits_and_a_prefix),
        cmocka_unit_test(tables_align_by_width_on_the_screen),
        cmocka_unit_test(json_has_a_schema_and_null_for_the_unknown),
        cmocka_unit_test(csv_is_flat_and_text_never_becomes_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
