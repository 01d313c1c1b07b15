/* Real jobs on two local ranks. Nothing here asserts a speed. */
#include "device/launcher.h"
#include "model/profile/profile.h"
#include "tests/support/command.h"

static const char command[] = RC_BINARY_DIR "/roofcast";

static int allow_two_ranks(void **state)
{
    (void)state;
    g_setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", TRUE);
    g_setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", TRUE);
    g_setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", TRUE);
    return 0;
}

static void skip_without_mpi(void)
{
    if (!g_file_test(RC_BINARY_DIR "/roofcast-mpi", G_FILE_TEST_EXISTS))
        skip();
}

static void every_form_of_each_application_gives_the_same_result(void **state)
{
    (void)state;
    skip_without_mpi();
    const char *const apps[] = {"heat", "histogram", "oscillators"};
    const char *record = scratch_file("runs.csv", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(apps); i++) {
        g_autofree char *descriptor = g_strdup_printf("apps/mpi/%s/%s.yaml", apps[i], apps[i]);
        g_autofree char *program = g_strconcat(RC_BINARY_DIR "/mpi_", apps[i], NULL);
        json_t *results =
            roofcast_results("mpi", descriptor, "--machine", "h100", "-s", "steps=5", "-s",
                             "imbalance=0.5", "--run", program, "--record", record);
        assert_int_equal(json_array_size(results), RC_MPI_FORM_COUNT);
        assert_true(json_is_true(result_field(results, 0, "correct")));
    }
    json_t *kept = roofcast_results("mpi", "apps/mpi/heat/heat.yaml", "--machine", "h100",
                                    "--measured", record);
    assert_int_equal(json_array_size(kept), RC_MPI_FORM_COUNT);
}

static void differing_results_and_failed_jobs_are_failures(void **state)
{
    (void)state;
    const char *launcher =
        "sh -c 'echo form,time_s,result; echo blocking,1,5; echo nonblocking,1,6'";
    assert_contains(roofcast_exits(1, "mpi", "apps/mpi/heat/heat.yaml", "--machine", "h100",
                                   "--run", "true", "--launcher", launcher)
                        .err,
                    "results differ");
    roofcast_exits(1, "mpi", "apps/mpi/heat/heat.yaml", "--machine", "h100", "--run", "true",
                   "--launcher", "false");
    roofcast_exits(3, "mpi", "apps/mpi/heat/heat.yaml", "--machine", "h100", "--run", "true",
                   "--launcher", "./absent");
}

static void run_on_two_ranks(const char *const *argv)
{
    g_autofree char *output = NULL;
    rc_error err;
    assert_ok(rc_launch_ranks(NULL, argv, &output, &err), err);
}

static void assert_has_mpi_figures(const char *path)
{
    g_autoptr(rc_profile) profile = NULL;
    rc_error err;
    assert_ok(rc_profile_load(path, &profile, &err), err);
    const rc_mpi *mpi = &rc_profile_find(profile, "cpu")->cpu.mpi;
    assert_near(mpi->ranks.value, 2, 1e-9);
    assert_true(mpi->within_node.pieces.latency_s_by_bytes.count > 0);
    assert_int_equal(mpi->between_nodes.time_s_by_bytes.count, 0);
    for (int i = 0; i < RC_MPI_OPERATIONS; i++)
        assert_int_equal(mpi->operations[i].polled.released_fraction_by_bytes.count, 1);
}

static void a_job_profiles_its_nodes_and_its_library(void **state)
{
    (void)state;
    skip_without_mpi();
    const char *path = scratch_file("cluster.yaml", NULL);
    run_on_two_ranks(
        (const char *const[]){command, "profile", "--quick", "--device", "cpu", "-o", path, NULL});
    run_on_two_ranks(
        (const char *const[]){command, "mpi", "--measure", "--quick", "--machine", path, NULL});
    assert_has_mpi_figures(path);

    g_autoptr(rc_profile) again = NULL;
    rc_error err;
    assert_ok(rc_profile_load(path, &again, &err), err);
    rc_mpi *mpi = &rc_profile_find(again, "cpu")->cpu.mpi;
    *mpi = (rc_mpi){0};
    rc_mpi_keep_figures(again, path);
    assert_near(mpi->ranks.value, 2, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_each_application_gives_the_same_result),
        cmocka_unit_test(differing_results_and_failed_jobs_are_failures),
        cmocka_unit_test(a_job_profiles_its_nodes_and_its_library),
    };
    return cmocka_run_group_tests(tests, allow_two_ranks, NULL);
}
