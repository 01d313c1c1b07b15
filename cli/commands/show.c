/* roofcast show: lists profiles, summarises one, or sets two side by side. */
#include <stdio.h>

#include "cli/show/devices.h"
#include "cli/show/difference.h"

static void release_profile(void *profile)
{
    rc_profile_destroy(profile);
}

static void print_list(rc_profile *const *profiles, const char *const *names, size_t count)
{
    g_autoptr(cli_table) table =
        cli_table_create("machine", "device", "model", ">f32", ">f64", ">memory", "figures", NULL);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < rc_profile_device_count(profiles[i]); j++) {
            const rc_device_summary *device = rc_profile_summary(profiles[i], j);
            if (device->host_from)
                continue;
            double share = device->specified_share;
            cli_table_row(table, names[i], device->device, device->model ? device->model : "",
                          cli_si(device->peak_flops_f32, "FLOP/s").text,
                          cli_si(device->peak_flops_f64, "FLOP/s").text,
                          cli_si(device->memory_read_bytes_per_s, "B/s").text,
                          share == 0   ? "measured"
                          : share == 1 ? "specified"
                                       : "mixed",
                          NULL);
        }
    }
    cli_table_print(table, 0);
    g_autofree char *folder = rc_profile_user_path(NULL);
    printf("\nYour profiles are kept in %s; `roofcast profile` measures this machine.\n", folder);
}

static void print_results(const cli_args *args, rc_profile *const *profiles,
                          const char *const *names, size_t count, bool listing)
{
    bool all = cli_flag(args, "all");
    g_autoptr(json_t) results = json_array();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(json_t) devices = cli_device_results(profiles[i], all);
        for (size_t j = 0; (listing || count > 1) && j < json_array_size(devices); j++)
            cli_set_text(json_array_get(devices, j), "machine", names[i]);
        json_array_extend(results, devices);
    }
    g_autoptr(json_t) extra = json_object();
    if (!listing && count == 2)
        cli_set(extra, "differences", cli_difference_results(profiles, all));
    cli_print_results(args->format, results, extra);
}

static rc_status present(const cli_args *args, rc_profile *const *profiles,
                         const char *const *names, size_t count, bool listing, rc_error *err)
{
    if (cli_flag(args, "yaml")) {
        g_autofree char *text = rc_profile_to_yaml(profiles[0]);
        fputs(text, stdout);
    } else if (args->format != CLI_TABLE) {
        print_results(args, profiles, names, count, listing);
    } else if (listing) {
        print_list(profiles, names, count);
    } else if (count == 2) {
        cli_print_differences(profiles, names, cli_flag(args, "all"));
    } else {
        cli_print_profile(profiles[0], cli_flag(args, "all"));
    }
    return args->html ? cli_profile_page(profiles, names, count, args->html, err) : RC_OK;
}

static rc_status run(const cli_args *args, rc_error *err)
{
    g_autoptr(GStrvBuilder) given = g_strv_builder_new();
    g_strv_builder_addv(given, (const char **)args->inputs);
    g_strv_builder_addv(given, (const char **)cli_texts(args, "machine", NULL));
    g_auto(GStrv) machines = g_strv_builder_end(given);
    guint count = g_strv_length(machines);
    if (count > 2)
        return CLI_FAIL(err, RC_EINVAL, "show takes at most two machines, and %u were given",
                        count);
    if (cli_flag(args, "yaml") && (count != 1 || args->format != CLI_TABLE))
        return CLI_FAIL(err, RC_EINVAL, "--yaml takes one machine and no --format");
    if (count == 0) {
        g_autofree char *known = rc_profile_names();
        g_strfreev(machines);
        machines = g_strsplit(g_strchomp(known), "\n", -1);
    }
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(release_profile);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; machines[i]; i++) {
        rc_profile *profile = NULL;
        rc_status status = rc_profile_load(machines[i], &profile, err);
        if (status != RC_OK && count > 0)
            return status;
        if (status != RC_OK) {
            cli_note("%s is left out: %s", machines[i], err->message);
            continue;
        }
        g_ptr_array_add(profiles, profile);
        g_ptr_array_add(names, machines[i]);
    }
    return present(args, (rc_profile *const *)profiles->pdata, (const char *const *)names->pdata,
                   profiles->len, count == 0, err);
}

const cli_command cli_command_show = {
    .name = "show",
    .summary = "List the known profiles, summarise one, or compare two",
    .operands = "[MACHINE [MACHINE]]",
    .details = "MACHINE is the name of a saved or shipped profile, or a file. GPU+HOST, as in "
               "a100+local, pairs the GPUs of one with the CPU of another. With two machines, "
               "differences beyond the noise of the measurements are marked.",
    .examples = (const char *const[]){"roofcast show", "roofcast show h100 --html h100.html",
                                      "roofcast show h100 a100", "roofcast show a100 --yaml", NULL},
    .max_inputs = 2,
    .groups = CLI_FORMAT | CLI_HTML,
    .options =
        (const cli_option[]){
            {.name = "all", .help = "Give every figure, under its key in the file"},
            {.name = "yaml", .help = "Print the profile itself, with its gaps filled in"},
            {.name = "machine",
             .value = "MACHINE",
             .help = "The same as giving MACHINE alone",
             .repeatable = true},
            {0},
        },
    .run = run,
};
