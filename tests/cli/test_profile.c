/* `roofcast profile`, as a user runs it. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/command.h"

static char *contents_of(const char *path)
{
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void mistakes_are_refused_before_anything_is_measured(void **state)
{
    (void)state;
    assert_contains(roofcast_exits(2, "profile", "--isa", "mmx").err, "choose from portable");
    assert_contains(roofcast_exits(2, "profile", "--device", "gpu7").err, "gpu7");
    assert_contains(roofcast_exits(3, "profile", "--device", "cpu", "--device", "cuda:99").err,
                    "cuda:99");
    assert_contains(roofcast_exits(2, "profile", "-o", ".").err, "expected a file name");
    const char *file = scratch_file("plain", "text\n");
    assert_contains(roofcast_exits(2, "profile", "--ceilings", file).err, "cannot write in");
    g_autofree char *below = g_build_filename(file, "node.yaml", NULL);
    assert_contains(roofcast_exits(2, "profile", "-o", below).err, "a folder that exists");
}

static void a_file_that_is_no_profile_is_not_updated(void **state)
{
    (void)state;
    const char *path = scratch_file("notes.yaml", "shopping: [bread]\n");
    assert_contains(roofcast_exits(2, "profile", "--device", "cpu", "-o", path).err, "notes.yaml");
    g_autofree char *text = contents_of(path);
    assert_string_equal(text, "shopping: [bread]\n");
}

static void an_interrupted_run_leaves_the_old_file(void **state)
{
    (void)state;
    const char *path = scratch_file("old.yaml", "the old profile\n");
    const char *command = RC_BINARY_DIR "/roofcast";
    const char *argv[] = {command, "profile", "-o", path, NULL};
    GPid child = 0;
    assert_true(g_spawn_async(NULL, (char **)argv, NULL,
                              G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                              &child, NULL));
    g_usleep(G_USEC_PER_SEC);
    kill(child, SIGTERM);
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(status != 0);
    g_autofree char *text = contents_of(path);
    assert_string_equal(text, "the old profile\n");
}

static void measuring_one_device_keeps_the_others_and_saves_the_raw_rows(void **state)
{
    (void)state;
    g_autofree char *h100 = contents_of("configs/machines/h100.yaml");
    const char *path = scratch_file("my nœud.yaml", h100), *raw = scratch_file("raw", NULL);
    json_t *before = roofcast_results("show", path);
    json_t *results =
        roofcast_results("profile", "--quick", "--device", "cpu", "-o", path, "--ceilings", raw);
    json_t *after = roofcast_results("show", path);
    assert_string_equal(result_text(results, 0, "kind"), "cpu");
    const char *fields[] = {"peak_flops_f32", "peak_flops_f64", "memory_read_bytes_per_s"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        assert_true(result_number(results, 0, fields[i]) > 0);
        assert_near(result_number(after, 0, fields[i]), result_number(results, 0, fields[i]), 1e-3);
        assert_near(result_number(after, 1, fields[i]), result_number(before, 1, fields[i]), 0);
    }
    g_autofree char *csv = contents_of(scratch_file("raw/cpu_ceilings.csv", NULL));
    assert_contains(csv, "\ntriad,threads_1,16384,");
    assert_null(strstr(csv, "wrong result"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_refused_before_anything_is_measured),
        cmocka_unit_test(a_file_that_is_no_profile_is_not_updated),
        cmocka_unit_test(an_interrupted_run_leaves_the_old_file),
        cmocka_unit_test(measuring_one_device_keeps_the_others_and_saves_the_raw_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
