/* The options that the commands which make runs have in common. */
#include "cli/run_options.h"

#include "roofcast/profile.h"

rc_status cli_read_run_options(const cli_args *args, rc_run_options *options, rc_error *err)
{
    options->machine = cli_text(args, "label");
    options->threads = args->threads;
    options->cc = args->cc;
    options->cflags = args->cflags;
    rc_status status = cli_number(args, "tolerance", 1e-300, 1e300, &options->tolerance, err);
    if (status == RC_OK)
        status = cli_number(args, "budget", 1e-6, 1e6, &options->budget_s, err);
    if (status == RC_OK)
        status = cli_number(args, "time-limit", 1e-3, 1e6, &options->time_limit_s, err);
    return status;
}

bool cli_is_rewritable(const char *path)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool cli_has_local_profile(void)
{
    char *local = rc_profile_user_path("local");
    bool exists = g_file_test(local, G_FILE_TEST_EXISTS);
    rc_text_free(local);
    return exists;
}
