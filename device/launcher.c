/* Starts MPI jobs through mpirun or the user's own launcher. */
#include "device/launcher.h"

#include <string.h>

#include "model/support/child.h"
#include "model/support/error.h"
#include "model/support/number.h"

static const double DEFAULT_TIME_LIMIT_S = 3600;

/* Open MPI, MPICH's family, and srun. A batch script has SLURM_PROCID too, but no step. */
static const struct {
    const char *size, *rank;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
    {"PMI_SIZE", "PMI_RANK"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
};

static int environment_count(const char *name)
{
    const char *text = g_getenv(name);
    guint64 count = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &count, NULL) ? (int)count
                                                                                   : -1;
}

static int find_job(int *rank)
{
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
        int size = environment_count(launchers[i].size);
        *rank = environment_count(launchers[i].rank);
        if (size > 0 && *rank >= 0)
            return size;
    }
    return 1;
}

int rc_launched_ranks(void)
{
    int rank = 0;
    return find_job(&rank);
}

int rc_mpi_launched_rank(void)
{
    int rank = 0;
    return find_job(&rank) > 1 ? rank : -1;
}

/* Open MPI's two usual refusals run to a page each. */
static rc_status explain_failure(rc_status status, const char *errors, int ranks, rc_error *err)
{
    if (errors && strstr(errors, "attempt to run as root"))
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "mpirun refuses to run as root; use another account, or --launcher "
                       "\"mpirun --allow-run-as-root\"");
    if (errors && strstr(errors, "not enough slots"))
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "mpirun has fewer than %d slots; ask for fewer --ranks, or name more hosts, "
                       "as in --launcher \"mpirun --hostfile hosts\"",
                       ranks);
    return status;
}

rc_status rc_launch_ranks(const rc_mpi_launch *launch, const char *const *argv, char **output,
                          rc_error *err)
{
    static const char *const mpirun[] = {"mpirun", NULL};
    int ranks = rc_launch_rank_count(launch);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (rc_launched_ranks() == 1) {
        g_strv_builder_addv(
            builder, (const char **)(launch && launch->launcher ? launch->launcher : mpirun));
        g_strv_builder_add_many(builder, "-n", rc_number_format(ranks, 0).text, NULL);
    }
    g_strv_builder_addv(builder, (const char **)argv);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    rc_child_program program = {
        .argv = (const char *const *)command,
        .time_limit_s =
            launch && launch->time_limit_s > 0 ? launch->time_limit_s : DEFAULT_TIME_LIMIT_S,
    };
    rc_child_outcome outcome;
    rc_status status = rc_child_run(&program, &outcome, err);
    if (status == RC_OK)
        *output = g_steal_pointer(&outcome.output);
    else
        status = explain_failure(status, outcome.errors, ranks, err);
    rc_child_outcome_clear(&outcome);
    return status;
}
