#include "cli/anchors.h"

#include <string.h>

static void destroy_anchor(gpointer anchor)
{
    rc_prediction_destroy((rc_prediction *)((rc_anchor *)anchor)->predicted);
}

rc_status cli_anchors_load(const cli_args *args, const rc_descriptor *descriptor,
                           const cli_machines *machines, GArray **out, rc_error *err)
{
    g_autoptr(GArray) anchors = g_array_new(FALSE, TRUE, sizeof(rc_anchor));
    g_array_set_clear_func(anchors, destroy_anchor);
    const char *name = rc_descriptor_name(descriptor);
    rc_status status = RC_OK;
    for (const char *const *path = cli_texts(args, "anchor", NULL); *path && status == RC_OK;
         path++) {
        rc_runs *runs = rc_runs_create();
        guint before = anchors->len;
        status = rc_runs_load(runs, *path, err);
        for (size_t i = 0; status == RC_OK && i < rc_runs_count(runs); i++) {
            const rc_run *run = rc_runs_get(runs, i);
            if (!cli_run_is_whole(run) || strcmp(run->app, name) != 0)
                continue;
            rc_prediction *predicted = NULL;
            status = rc_run_predict(run, descriptor, machines->profiles[0], &predicted, err);
            if (status == RC_OK)
                g_array_append_vals(anchors, &(rc_anchor){predicted, run->compute_s}, 1);
            else
                cli_error_set(err, "%s: a run on %s cannot be predicted: %s", *path, run->device,
                              err->message);
        }
        if (status == RC_OK && anchors->len == before)
            status = CLI_FAIL(err, RC_EINVAL,
                              "%s has no timed run whose app is \"%s\"; record some with "
                              "`roofcast validate -o`",
                              *path, name);
        rc_runs_destroy(runs);
    }
    if (status == RC_OK)
        *out = g_steal_pointer(&anchors);
    return status;
}
