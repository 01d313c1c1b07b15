/* roofcast calibrate: fits a profile's coefficients to recorded or fresh runs. */
#include "roofcast/calibrate.h"

#include <string.h>

#include "cli/anchors.h"
#include "cli/calibrate/report.h"
#include "cli/validate/validation.h"

typedef struct {
    const cli_args *args;
    rc_profile *profile;
    GPtrArray *descriptors;
    rc_runs *runs;
} session;

static void destroy_workload(gpointer workload)
{
    rc_workload_destroy(workload);
}

static void destroy_fit(gpointer fit)
{
    rc_calibration_destroy(((cli_fit *)fit)->calibration);
}

static rc_status run_afresh(session *s, rc_error *err)
{
    const cli_args *args = s->args;
    const char *list = cli_text(args, "cases");
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    rc_runs *listed = list ? rc_runs_create() : NULL;
    rc_status status = list ? rc_runs_load_cases(listed, list, err) : RC_OK;
    rc_run_options options = {.device = args->device,
                              .threads = args->threads,
                              .cc = args->cc,
                              .cflags = args->cflags,
                              .skip_energy = true};
    for (guint i = 0; i < s->descriptors->len && status == RC_OK; i++) {
        const rc_descriptor *descriptor = s->descriptors->pdata[i];
        g_autoptr(GArray) cases = cli_cases_for(args, s->descriptors, i, listed, storage);
        cli_progress((double)i / s->descriptors->len, rc_descriptor_name(descriptor), NULL);
        if (cases->len > 0)
            status = rc_runs_measure(s->runs, descriptor, (const rc_case *)cases->data, cases->len,
                                     &options, err);
    }
    cli_progress_end();
    rc_runs_destroy(listed);
    return status;
}

static const rc_descriptor *descriptor_of(const session *s, const rc_run *run)
{
    for (guint i = 0; i < s->descriptors->len; i++)
        if (cli_run_is_wanted(s->args, s->descriptors->pdata[i], run))
            return s->descriptors->pdata[i];
    return NULL;
}

/* Adds the device's fit to `fits`, unless it has no runs. */
static rc_status calibrate_device(session *s, const char *device, GArray *fits, rc_error *err)
{
    size_t most = rc_runs_count(s->runs), count = 0;
    g_autofree rc_observation *observations = g_new0(rc_observation, most + 1);
    g_autofree rc_predict_options *options = g_new0(rc_predict_options, most + 1);
    g_autoptr(GPtrArray) workloads = g_ptr_array_new_with_free_func(destroy_workload);
    const char *machine = NULL;
    for (size_t i = 0; i < most; i++) {
        const rc_run *run = rc_runs_get(s->runs, i);
        const rc_descriptor *descriptor = descriptor_of(s, run);
        if (!descriptor || !cli_run_is_whole(run) || strcmp(run->device, device) != 0)
            continue;
        if (machine && strcmp(machine, run->machine) != 0)
            return CLI_FAIL(err, RC_EINVAL,
                            "the runs are from several machines, such as \"%s\" and \"%s\"; "
                            "calibrate each profile with its own",
                            machine, run->machine);
        machine = run->machine;
        rc_workload *workload = NULL;
        rc_status status =
            rc_workload_create(descriptor, run->sizes, run->size_count, &workload, err);
        if (status != RC_OK)
            return status;
        g_ptr_array_add(workloads, workload);
        options[count] = (rc_predict_options){
            .threads = run->threads, .cflags = run->cflags, .all_cores = run->ported};
        observations[count] = (rc_observation){run->app, workload, &options[count], run->compute_s};
        count++;
    }
    if (count == 0)
        return RC_OK;
    cli_fit fit = {.device = device};
    rc_status status = rc_calibrate(s->profile, device, observations, count, cli_progress, NULL,
                                    &fit.calibration, err);
    cli_progress_end();
    if (status == RC_OK)
        g_array_append_val(fits, fit);
    return status;
}

/* Only a profile that roofcast itself keeps is replaced without being asked. */
static rc_status save(const session *s, rc_error *err)
{
    const char *path = cli_text(s->args, "output");
    char *kept = rc_profile_user_path(s->args->machines[0]);
    rc_status status = RC_OK;
    if (!path && g_strcmp0(rc_profile_path(s->profile), kept) == 0 && !cli_flag(s->args, "dry-run"))
        path = kept;
    if (path)
        status = rc_profile_save(s->profile, path, err);
    if (status == RC_OK && path)
        cli_note("saved the calibrated profile as %s", path);
    else if (status == RC_OK)
        cli_note("nothing was saved; add -o FILE to keep the calibrated profile");
    rc_text_free(kept);
    return status;
}

static rc_status gather(session *s, rc_error *err)
{
    const cli_args *args = s->args;
    if (cli_flag(args, "measured") && cli_flag(args, "cases"))
        return CLI_FAIL(err, RC_EINVAL,
                        "--measured reads recorded runs and --cases makes new ones; give one");
    if (cli_flag(args, "dry-run") && cli_flag(args, "output"))
        return CLI_FAIL(err, RC_EINVAL, "--dry-run saves nothing, so it cannot go with -o");
    rc_status status = rc_profile_load(args->machines[0], &s->profile, err);
    if (status == RC_OK)
        status = cli_inputs_load(args, s->descriptors, err);
    for (const char *const *path = cli_texts(args, "measured", NULL); *path && status == RC_OK;
         path++)
        status = rc_runs_load(s->runs, *path, err);
    return status == RC_OK && !cli_flag(args, "measured") ? run_afresh(s, err) : status;
}

static rc_status run(const cli_args *args, rc_error *err)
{
    g_autoptr(GPtrArray) descriptors = cli_descriptor_list();
    g_autoptr(GArray) fits = g_array_new(FALSE, TRUE, sizeof(cli_fit));
    g_array_set_clear_func(fits, destroy_fit);
    session s = {.args = args, .descriptors = descriptors, .runs = rc_runs_create()};
    rc_status status = gather(&s, err);
    for (size_t i = 0; status == RC_OK && i < rc_profile_device_count(s.profile); i++) {
        const char *device = rc_profile_summary(s.profile, i)->device;
        if (!args->device || strcmp(args->device, device) == 0)
            status = calibrate_device(&s, device, fits, err);
    }
    if (status == RC_OK && fits->len == 0)
        status =
            CLI_FAIL(err, RC_EINVAL,
                     "no timed run is of these inputs and on a device of the profile %s; check "
                     "the app and device columns, -s and --device",
                     rc_profile_name(s.profile));
    if (status == RC_OK) {
        cli_fits_print(fits, args->format);
        status = save(&s, err);
    }
    rc_runs_destroy(s.runs);
    rc_profile_destroy(s.profile);
    return status;
}

const cli_command cli_command_calibrate = {
    .name = "calibrate",
    .summary = "Fit a profile's correction coefficients to measured runs",
    .operands = "INPUT...",
    .details =
        "Fits the few coefficients that combine each device's limits, and the width of its 90% "
        "interval, to runs of at least three applications. The error is reported before and after, "
        "each application predicted by a fit that left it out. A fit that is no better is not "
        "kept.\n\n"
        "Without --measured, the inputs ARE RUN, as by `validate`. A saved profile such as `local` "
        "is "
        "updated in place; for any other, give -o.",
    .examples =
        (const char *const[]){"roofcast calibrate apps/*/*.c --cases validation/data/cases.csv",
                              "roofcast calibrate apps/*/*.c --machine h100 --measured "
                              "validation/data/h100/times.csv -o tuned.yaml",
                              NULL},
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .groups =
        CLI_SIZES | CLI_SOURCE | CLI_MACHINE | CLI_DEVICE | CLI_THREADS | CLI_COMPILER | CLI_FORMAT,
    .options =
        (const cli_option[]){
            {.name = "measured",
             .value = "CSV",
             .help = "Fit to recorded runs, and run nothing",
             .repeatable = true},
            {.name = "cases", .value = "CSV", .help = "Run the cases in its app and sizes columns"},
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "Save the calibrated profile here"},
            {.name = "dry-run", .help = "Report the fit, and save nothing"},
            {0}},
    .run = run,
};
