/* Every row of fixtures/inputs/expected.csv holds, through the command. */
#include <string.h>

#include "tests/support/command.h"
#include "tests/support/sources.h"

/* The columns are file, arguments, field and value. */
static void check_row(char **row)
{
    g_autofree char *line = g_strdup_printf(
        "predict " SOURCE_FIXTURES "inputs/%s --machine h100 --device cuda:0 --format json %s",
        row[0], row[1]);
    g_auto(GStrv) arguments = g_strsplit(g_strchomp(line), " ", -1);
    bool refused = strcmp(row[2], "error") == 0;
    command_run run =
        command_check(command_run_argv((const char *const *)arguments), refused ? 2 : 0, row[0], 1);
    if (refused)
        assert_contains(run.err, row[3]);
    else
        check_near(result_number(run.results, 0, row[2]), g_ascii_strtod(row[3], NULL), 1e-12,
                   row[0], 1);
}

static void every_row_holds(void **state)
{
    (void)state;
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(SOURCE_FIXTURES "inputs/expected.csv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    assert_true(g_strv_length(lines) > 10);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) row = g_strsplit(g_strchomp(*line), ",", 4);
        check_row(row);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
