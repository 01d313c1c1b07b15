/* `roofcast compare`: runs functions through OpenMP, OpenCL and CUDA, or merges recorded runs. */
#include "cli/compare/survey.h"
#include "cli/run_options.h"

typedef struct {
    const cli_args *args;
    cli_survey *survey;
    GPtrArray *descriptors;
    GPtrArray *profiles;

    size_t finished, expected; /* Runs of the current input. */
    guint input;
    rc_status save_status;
    rc_error save_error;
} comparer;

/* ---- Inputs ---- */

static rc_status load_inputs(comparer *c, rc_error *err)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < c->args->input_count; i++) {
        rc_descriptor *descriptor = NULL;
        rc_status status =
            rc_descriptor_load(c->args->inputs[i], &c->args->source, &descriptor, err);
        if (status != RC_OK)
            return status;
        g_ptr_array_add(c->descriptors, descriptor);
        if (!g_hash_table_add(names, (gpointer)rc_descriptor_name(descriptor)))
            return CLI_FAIL(err, RC_EINVAL,
                            "%s: an earlier input is also named %s, so their runs could not be "
                            "told apart; leave one out, or rename its function",
                            c->args->inputs[i], rc_descriptor_name(descriptor));
    }
    return RC_OK;
}

/* Without a profile, everything but the roofline is still known. */
static rc_status load_profiles(comparer *c, rc_error *err)
{
    bool given = cli_flag(c->args, "machine");
    if (!given && !cli_has_local_profile())
        return RC_OK;
    for (size_t i = 0; i < c->args->machine_count; i++) {
        rc_profile *profile = NULL;
        rc_status status = rc_profile_load(c->args->machines[i], &profile, err);
        if (status != RC_OK)
            return status;
        g_ptr_array_add(c->profiles, profile);
    }
    c->survey->profiles = (rc_profile *const *)c->profiles->pdata;
    c->survey->profile_count = c->profiles->len;
    c->survey->trust_profile = given || !cli_flag(c->args, "measured");
    return RC_OK;
}

/* ---- Recorded runs ---- */

static bool is_selected(const cli_args *args, const rc_descriptor *descriptor, const rc_run *run)
{
    cli_interface interface = cli_interface_of(run->device);
    bool on_device = !args->device_count || g_strv_contains(args->devices, run->device) ||
                     (interface < CLI_INTERFACE_COUNT &&
                      g_strv_contains(args->devices, cli_interfaces[interface].devices));
    return on_device && cli_run_is_wanted(args, descriptor, run) &&
           (!args->threads || !run->threads || run->threads == args->threads);
}

static void add_recorded(comparer *c, size_t first, const char *unnamed_machine)
{
    const rc_run *run;
    for (guint d = 0; d < c->descriptors->len; d++)
        for (size_t i = first; (run = rc_runs_get(c->survey->validation->runs, i)); i++)
            if (is_selected(c->args, c->descriptors->pdata[d], run))
                cli_survey_add(c->survey, c->descriptors->pdata[d], run,
                               run->machine[0] ? run->machine : unnamed_machine);
}

static rc_status merge_recorded(comparer *c, rc_error *err)
{
    static const char *const live[] = {"cases",  "output",    "label",  "cc",
                                       "cflags", "tolerance", "budget", "time-limit"};
    for (size_t i = 0; i < G_N_ELEMENTS(live); i++)
        if (cli_flag(c->args, live[i]))
            return CLI_FAIL(err, RC_EINVAL,
                            "--%s concerns new runs, but --measured reads recorded ones; record "
                            "this machine's with -o first, then merge that file",
                            live[i]);
    size_t count = 0;
    const char *const *paths = cli_texts(c->args, "measured", &count);
    bool paired = cli_flag(c->args, "machine") && c->profiles->len == count;
    cli_validation *validation = c->survey->validation;
    for (size_t i = 0; i < count; i++) {
        size_t first = rc_runs_count(validation->runs);
        rc_status status = rc_runs_load(validation->runs, paths[i], err);
        if (status != RC_OK)
            return status;
        add_recorded(c, first, paired ? rc_profile_name(c->profiles->pdata[i]) : paths[i]);
    }
    cli_validation_note_unmatched(validation, c->descriptors, validation->runs);
    return RC_OK;
}

/* ---- New runs ---- */

static void show_progress(const comparer *c)
{
    double done = c->input + (double)c->finished / (double)c->expected;
    cli_progress(done / c->descriptors->len, rc_descriptor_name(c->descriptors->pdata[c->input]),
                 NULL);
}

static void on_run(const rc_run *run, void *context)
{
    (void)run;
    comparer *c = context;
    const char *path = cli_text(c->args, "output");
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        c->save_status = rc_runs_save(c->survey->validation->runs, path, &c->save_error);
    c->finished++;
    show_progress(c);
}

static rc_status run_inputs(comparer *c, const rc_runs *listed, rc_error *err)
{
    const cli_args *args = c->args;
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) devices = NULL;
    rc_run_options options = {.on_run = on_run, .context = c};
    rc_status status = cli_read_run_options(args, &options, err);
    if (status == RC_OK)
        status = cli_survey_devices(c->survey, args->devices, &devices, err);
    for (c->input = 0; status == RC_OK && c->input < c->descriptors->len; c->input++) {
        g_autoptr(GArray) cases = cli_cases_for(args, c->descriptors, c->input, listed, storage);
        if (cases->len == 0)
            continue;
        c->finished = 0;
        c->expected = (size_t)cases->len * g_strv_length(devices);
        show_progress(c);
        status = cli_survey_measure(c->survey, c->descriptors->pdata[c->input],
                                    (const rc_case *)cases->data, cases->len,
                                    (const char *const *)devices, options, err);
    }
    cli_progress_end();
    return status;
}

static rc_status run_afresh(comparer *c, rc_error *err)
{
    cli_validation *validation = c->survey->validation;
    const char *list = cli_text(c->args, "cases"), *path = cli_text(c->args, "output");
    rc_runs *listed = list ? rc_runs_create() : NULL;
    rc_status status = list ? rc_runs_load_cases(listed, list, err) : RC_OK;
    if (status == RC_OK && path && cli_is_rewritable(path))
        status = rc_runs_save(validation->runs, path, err);
    if (status == RC_OK)
        status = run_inputs(c, listed, err);
    if (status == RC_OK && path && !cli_is_rewritable(path))
        c->save_status = rc_runs_save(validation->runs, path, &c->save_error);
    if (status == RC_OK && listed)
        cli_validation_note_unmatched(validation, c->descriptors, listed);
    rc_runs_destroy(listed);
    return status;
}

/* ---- The report ---- */

static rc_status report(const comparer *c, rc_error *err)
{
    const cli_args *args = c->args;
    const char *p3 = cli_text(args, "p3");
    rc_status status = cli_survey_finish(c->survey, err);
    if (status != RC_OK)
        return status;
    bool output_is_free = g_strcmp0(p3, "-") != 0;
    if (output_is_free && args->format == CLI_TABLE)
        cli_survey_print_tables(c->survey);
    else if (output_is_free)
        cli_survey_print_results(c->survey, args->format);
    cli_survey_print_notes(c->survey);
    if (p3)
        status = cli_survey_save_p3(c->survey, p3, err);
    if (status == RC_OK && args->html)
        status = cli_survey_save_page(c->survey, args->html, err);
    return status;
}

static rc_status compare(comparer *c, rc_error *err)
{
    bool recorded = cli_flag(c->args, "measured");
    rc_status status = recorded ? merge_recorded(c, err) : run_afresh(c, err);
    bool has_runs = c->survey->entries->len > 0;
    if (status == RC_OK && !has_runs)
        return CLI_FAIL(err, RC_EINVAL,
                        "no case in the file%s matches %s%s; check the app column, -s and --device",
                        recorded ? "s" : "", rc_descriptor_name(c->descriptors->pdata[0]),
                        c->descriptors->len > 1 ? " or the other inputs" : "");
    /* Runs that were made before a later input failed are still shown. */
    if (status != RC_OK && !recorded && has_runs)
        (void)report(c, &c->save_error);
    if (status == RC_OK)
        status = report(c, err);
    if (status == RC_OK && c->save_status != RC_OK)
        return CLI_FAIL(err, c->save_status, "%s", c->save_error.message);
    /* A recorded failure is a finding, which the portability counts. */
    return status == RC_OK && !recorded ? cli_survey_verdict(c->survey, err) : status;
}

static rc_status run(const cli_args *args, rc_error *err)
{
    g_autoptr(GPtrArray) descriptors = cli_descriptor_list();
    g_autoptr(GPtrArray) profiles = cli_profile_list();
    g_autoptr(cli_survey) survey = cli_survey_create();
    comparer c = {.args = args, .survey = survey, .descriptors = descriptors, .profiles = profiles};
    survey->with_copies = cli_flag(args, "with-copies");
    survey->platforms = cli_texts(args, "platform", NULL);
    if (survey->platforms[0] && !cli_flag(args, "measured"))
        return CLI_FAIL(err, RC_EINVAL,
                        "--platform selects among recorded runs; for new ones, use --device");
    rc_status status = load_inputs(&c, err);
    if (status == RC_OK)
        status = load_profiles(&c, err);
    return status == RC_OK ? compare(&c, err) : status;
}

const cli_command cli_command_compare = {
    .name = "compare",
    .summary = "Compare OpenMP, OpenCL and CUDA: times, efficiency, portability and code size",
    .operands = "INPUT...",
    .details =
        "Ports each function to OpenMP, OpenCL and CUDA, RUNS IT on every device here, and checks "
        "its results. With --measured it runs nothing, and merges runs recorded on any "
        "machines.\n\n"
        "A run's roofline comes from the --machine profile that has its machine's name or its "
        "device's product name. If there is one --machine for each --measured file, runs that "
        "name no machine take their file's.",
    .examples =
        (const char *const[]){
            "roofcast compare apps/streaming/triad.c -s n=1e5,1e7 -o runs.csv --html compare.html",
            "roofcast compare apps/streaming/triad.c --machine h100 --measured "
            "validation/data/h100/times.csv --p3 p3.csv",
            NULL},
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .groups = CLI_SIZES | CLI_SOURCE | CLI_MACHINES | CLI_DEVICES | CLI_THREADS | CLI_COMPILER |
              CLI_FORMAT | CLI_HTML,
    .options =
        (const cli_option[]){
            {.name = "measured",
             .value = "CSV",
             .help = "Merge recorded runs, and run nothing",
             .repeatable = true},
            {.name = "platform",
             .value = "NAME",
             .help = "Rate portability over these recorded platforms",
             .repeatable = true},
            {.name = "with-copies", .help = "Rank interfaces by their time with copies included"},
            {.name = "p3", .value = "CSV", .help = "Write the P3 Analysis Library's table"},
            CLI_RUN_OPTIONS,
            {0}},
    .run = run,
};
