/* Takes a validation's runs from the files that --measured names. */
#include "cli/validate/validation.h"

static bool is_selected(const cli_args *args, const rc_descriptor *descriptor, const rc_run *run)
{
    const char *label = cli_text(args, "label");
    return cli_run_is_wanted(args, descriptor, run) &&
           (!args->device_count || g_strv_contains(args->devices, run->device)) &&
           (!args->threads || !run->threads || run->threads == args->threads) &&
           (!label || g_str_equal(label, run->machine));
}

static rc_status add_runs_of(cli_validation *validation, const cli_args *args,
                             const rc_descriptor *descriptor, rc_error *err)
{
    const rc_run *run;
    for (size_t i = 0; (run = rc_runs_get(validation->runs, i)); i++) {
        if (!is_selected(args, descriptor, run))
            continue;
        const rc_run *first =
            validation->comparisons->len ? cli_comparison_at(validation, 0)->run : run;
        if (!g_str_equal(first->machine, run->machine))
            return CLI_FAIL(
                err, RC_EINVAL,
                "the recorded runs are from several machines, such as \"%s\" and \"%s\"; "
                "pick one with --label",
                first->machine, run->machine);
        cli_validation_note_run(validation, run);
        rc_status status = cli_validation_add(validation, run, descriptor, err);
        if (status != RC_OK) {
            g_autofree char *title = cli_run_title(run);
            return CLI_FAIL(err, status, "the recorded run of %s: %s", title, err->message);
        }
    }
    return RC_OK;
}

rc_status cli_validation_add_recorded(cli_validation *validation, const cli_args *args,
                                      const GPtrArray *descriptors, rc_error *err)
{
    rc_status status = RC_OK;
    for (const char *const *path = cli_texts(args, "measured", NULL); *path && status == RC_OK;
         path++)
        status = rc_runs_load(validation->runs, *path, err);
    for (guint i = 0; i < descriptors->len && status == RC_OK; i++)
        status = add_runs_of(validation, args, descriptors->pdata[i], err);
    if (status == RC_OK)
        cli_validation_note_unmatched(validation, descriptors, validation->runs);
    return status;
}
