/* `roofcast validate`: runs functions, or reads recorded runs, and reports the model's error. */
#include <math.h>
#include <string.h>

#include "cli/run_options.h"
#include "cli/validate/validation.h"

typedef struct {
    const cli_args *args;
    cli_validation *validation;
    GPtrArray *descriptors;
    rc_run_options options;
    double max_error; /* NaN if not given. */

    const rc_descriptor *running;
    guint input;
    size_t finished, expected; /* Runs of the current input. */
    rc_status save_status;
    rc_error save_error;
} session;

/* ---- Options ---- */

static rc_status read_max_error(const cli_args *args, double *out, rc_error *err)
{
    const char *text = cli_text(args, "max-error");
    if (!text)
        return RC_OK;
    bool percent = g_str_has_suffix(text, "%");
    g_autofree char *number = g_strndup(text, strlen(text) - percent);
    if (!rc_number_parse(number, out) || *out < 0)
        return CLI_FAIL(err, RC_EINVAL,
                        "--max-error: expected a share such as 0.25 or 25%%, got \"%s\"", text);
    *out /= percent ? 100 : 1;
    return RC_OK;
}

static rc_status check_recorded_only(const cli_args *args, rc_error *err)
{
    static const char *const live[] = {"cases",     "output", "cc",         "cflags",
                                       "tolerance", "budget", "time-limit", "port",
                                       "no-energy", "split",  "split-steps"};
    for (size_t i = 0; cli_flag(args, "measured") && i < G_N_ELEMENTS(live); i++)
        if (cli_flag(args, live[i]))
            return CLI_FAIL(err, RC_EINVAL,
                            "--%s concerns new runs, but --measured reads recorded ones; to run a "
                            "file's cases afresh, use --cases",
                            live[i]);
    return RC_OK;
}

static rc_status read_options(session *s, rc_error *err)
{
    const cli_args *args = s->args;
    s->options = (rc_run_options){.ported = cli_flag(args, "port"),
                                  .skip_energy = cli_flag(args, "no-energy")};
    s->options.split_steps = cli_flag(args, "split") || cli_flag(args, "split-steps") ? 10 : 0;
    rc_status status = check_recorded_only(args, err);
    if (status == RC_OK)
        status = cli_integer(args, "split-steps", 1, 1000, &s->options.split_steps, err);
    if (status == RC_OK)
        status = read_max_error(args, &s->max_error, err);
    if (status == RC_OK)
        status = cli_read_run_options(args, &s->options, err);
    return status;
}

/* Runs can be checked and recorded on a machine that has no profile yet. */
static rc_status load_profile(session *s, rc_error *err)
{
    const cli_args *args = s->args;
    rc_status status = rc_profile_load(args->machines[0], &s->validation->profile, err);
    if (status == RC_OK || cli_flag(args, "machine") || cli_flag(args, "measured") ||
        !isnan(s->max_error))
        return status;
    bool absent = !cli_has_local_profile();
    if (absent)
        cli_validation_note(s->validation,
                            "nothing is predicted, since this machine has no profile; "
                            "run `roofcast profile --quick` first");
    return absent ? RC_OK : status;
}

/* ---- New runs ---- */

static void show_progress(const session *s)
{
    double done = s->input + (double)s->finished / (double)s->expected;
    cli_progress(done / s->descriptors->len, rc_descriptor_name(s->running), NULL);
}

static void on_run(const rc_run *run, void *context)
{
    session *s = context;
    const char *path = cli_text(s->args, "output");
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        s->save_status = rc_runs_save(s->validation->runs, path, &s->save_error);
    cli_validation_note_run(s->validation, run);
    s->finished++;
    show_progress(s);
}

/* Predicting waits until the runs are over, so that it does not compete with them. */
static rc_status run_input(session *s, const GArray *cases, rc_error *err)
{
    static const char *const default_devices[] = {"cpu", NULL};
    const char *const *devices = s->args->device_count ? s->args->devices : default_devices;
    cli_validation *validation = s->validation;
    size_t first = rc_runs_count(validation->runs);
    rc_status status = RC_OK;
    s->finished = 0;
    s->expected = cases->len * MAX(s->args->device_count, 1) * (s->options.split_steps + 1);
    show_progress(s);
    for (; *devices && status == RC_OK; devices++) {
        s->options.device = *devices;
        status = rc_runs_measure(validation->runs, s->running, (const rc_case *)cases->data,
                                 cases->len, &s->options, err);
    }
    const rc_run *run;
    for (size_t i = first; (run = rc_runs_get(validation->runs, i)); i++) {
        rc_error why;
        if (cli_validation_add(validation, run, s->running, &why) != RC_OK)
            cli_validation_note(validation, "no prediction: %s", why.message);
    }
    return status;
}

static rc_status run_inputs(session *s, const rc_runs *listed, rc_error *err)
{
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    rc_status status = RC_OK;
    s->options.on_run = on_run;
    s->options.context = s;
    for (s->input = 0; s->input < s->descriptors->len && status == RC_OK; s->input++) {
        g_autoptr(GArray) cases = cli_cases_for(s->args, s->descriptors, s->input, listed, storage);
        s->running = s->descriptors->pdata[s->input];
        if (cases->len)
            status = run_input(s, cases, err);
    }
    cli_progress_end();
    return status;
}

static rc_status run_afresh(session *s, rc_error *err)
{
    const char *list = cli_text(s->args, "cases"), *path = cli_text(s->args, "output");
    rc_runs *listed = list ? rc_runs_create() : NULL;
    rc_status status = list ? rc_runs_load_cases(listed, list, err) : RC_OK;
    /* Saving first shows at once if the file cannot be written. A pipe is written once, last. */
    bool is_file = path && cli_is_rewritable(path);
    if (status == RC_OK && is_file)
        status = rc_runs_save(s->validation->runs, path, err);
    if (status == RC_OK)
        status = run_inputs(s, listed, err);
    if (status == RC_OK && path && !is_file)
        s->save_status = rc_runs_save(s->validation->runs, path, &s->save_error);
    if (listed && status == RC_OK)
        cli_validation_note_unmatched(s->validation, s->descriptors, listed);
    rc_runs_destroy(listed);
    return status;
}

/* ---- The verdict ---- */

static rc_status judge(const session *s, rc_error *err)
{
    const cli_validation *validation = s->validation;
    guint failed = 0, unpredicted = 0;
    for (guint i = 0; i < validation->comparisons->len; i++) {
        const cli_comparison *c = cli_comparison_at(validation, i);
        failed += c->run->outcome == RC_RUN_WRONG || c->run->outcome == RC_RUN_FAILED;
        unpredicted += c->run->outcome == RC_RUN_TIMED && isnan(c->error);
    }
    if (s->save_status != RC_OK)
        return CLI_FAIL(err, s->save_status, "%s", s->save_error.message);
    if (failed)
        return CLI_FAIL(err, RC_EFAILED, "%u of %u runs failed or gave a wrong result", failed,
                        validation->comparisons->len);
    if (isnan(s->max_error))
        return RC_OK;
    g_autoptr(GArray) devices = cli_validation_errors(validation);
    if (unpredicted || devices->len == 0)
        return CLI_FAIL(err, RC_EINVAL, "--max-error cannot be checked, since %s",
                        unpredicted ? "some runs have no prediction" : "nothing was timed");
    for (guint i = 0; i < devices->len; i++) {
        const cli_device_errors *errors = &g_array_index(devices, cli_device_errors, i);
        if (errors->error.mean > s->max_error)
            return CLI_FAIL(err, RC_EFAILED, "the mean error on %s is %s, above --max-error %s",
                            errors->device, cli_percent(errors->error.mean).text,
                            cli_text(s->args, "max-error"));
    }
    return RC_OK;
}

static rc_status report(const session *s, rc_error *err)
{
    const cli_validation *validation = s->validation;
    if (s->args->format == CLI_TABLE)
        cli_validation_print_tables(validation);
    else
        cli_validation_print_results(validation, s->args->format);
    for (guint i = 0; i < validation->notes->len; i++)
        cli_note("%s", (const char *)validation->notes->pdata[i]);
    return s->args->html ? cli_validation_save_page(validation, s->args->html, err) : RC_OK;
}

static rc_status run(const cli_args *args, rc_error *err)
{
    g_autoptr(cli_validation) validation = cli_validation_create();
    g_autoptr(GPtrArray) descriptors = cli_descriptor_list();
    session s = {
        .args = args, .validation = validation, .descriptors = descriptors, .max_error = NAN};
    bool recorded = cli_flag(args, "measured");
    rc_status status = read_options(&s, err);
    if (status == RC_OK)
        status = cli_inputs_load(args, descriptors, err);
    if (status == RC_OK)
        status = load_profile(&s, err);
    if (status == RC_OK)
        status = recorded ? cli_validation_add_recorded(validation, args, descriptors, err)
                          : run_afresh(&s, err);
    if (status == RC_OK && validation->comparisons->len == 0)
        return CLI_FAIL(
            err, RC_EINVAL,
            "%s has no case of %s%s that matches; check its app column, -s and --device",
            cli_text(args, recorded ? "measured" : "cases"),
            rc_descriptor_name(descriptors->pdata[0]),
            descriptors->len > 1 ? " or the other inputs" : "");
    /* Runs that were made before a later input failed are still shown. */
    if (status != RC_OK && !recorded && validation->comparisons->len > 0)
        (void)report(&s, &s.save_error);
    if (status == RC_OK)
        status = report(&s, err);
    return status == RC_OK ? judge(&s, err) : status;
}

const cli_command cli_command_validate = {
    .name = "validate",
    .summary = "Run functions, or read recorded runs, and report the predictions' error",
    .operands = "INPUT...",
    .details =
        "Compiles each function, fills its inputs and RUNS IT in a child process. On a GPU it runs "
        "the plain port, checks its results against the function's own, and times kernels, "
        "launches "
        "and copies apart. Each time is set beside its prediction and a plain roofline's.\n\n"
        "The exit status is 1 if a run crashes, runs out of time or gives a wrong result, or if a "
        "device's mean error is above --max-error.",
    .examples =
        (const char *const[]){
            "roofcast validate apps/streaming/triad.c -s n=1e4..1e7",
            "roofcast validate apps/imaging/sobel.c -s w=1920 -s h=1080 --device opencl:0 -o "
            "runs.csv",
            "roofcast validate apps/*/*.c --machine h100 --measured validation/data/h100/times.csv",
            NULL},
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .groups = CLI_SIZES | CLI_SOURCE | CLI_MACHINE | CLI_DEVICES | CLI_THREADS | CLI_COMPILER |
              CLI_FORMAT | CLI_HTML,
    .options =
        (const cli_option[]){
            {.name = "measured",
             .value = "CSV",
             .help = "Read recorded runs, and run nothing",
             .repeatable = true},
            CLI_RUN_OPTIONS,
            {.name = "max-error",
             .value = "SHARE",
             .help = "Fail above this mean error, such as 0.25 or 25%"},
            {.name = "split", .help = "Run the CPU and the GPU at once, sweeping the GPU's share"},
            {.name = "split-steps", .value = "N", .help = "Steps in that sweep (default 10)"},
            {.name = "port", .help = "On the CPU, run and check the OpenMP port"},
            {.name = "no-energy", .help = "Do not measure power"},
            {0}},
    .run = run,
};
