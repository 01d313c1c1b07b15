/* Finds each interface's devices on this machine, and runs an application on them. */
#include <string.h>

#include "cli/compare/survey.h"
#include "roofcast/devices.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_device_list, rc_device_list_destroy)

/* An interface's name, such as "cuda", stands for all its devices. */
static bool is_named(const rc_device_info *device, const char *name)
{
    return g_str_equal(name, device->id) || g_str_equal(name, device->interface);
}

static rc_status check_wanted(const rc_device_list *list, const char *name, rc_error *err)
{
    cli_interface interface = cli_interface_of(name);
    if (interface == CLI_INTERFACE_COUNT)
        return CLI_FAIL(err, RC_EINVAL,
                        "--device: expected one such as cpu, opencl:0 or cuda:0, got \"%s\"", name);
    const char *problem = "`roofcast devices` lists those that are here";
    const rc_device_info *device;
    for (size_t i = 0; (device = rc_device_list_get(list, i)); i++) {
        if (!device->problem && is_named(device, name))
            return RC_OK;
        if (device->problem && cli_interface_of(device->id) == interface)
            problem = device->problem;
    }
    return CLI_FAIL(err, RC_EUNAVAILABLE, "%s is not available: %s", name, problem);
}

rc_status cli_survey_devices(cli_survey *survey, const char *const *wanted, GStrv *out,
                             rc_error *err)
{
    g_autoptr(rc_device_list) list = NULL;
    rc_status status = rc_device_list_create(&list, err);
    for (size_t i = 0; status == RC_OK && wanted[i]; i++)
        status = check_wanted(list, wanted[i], err);
    if (status != RC_OK)
        return status;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    const rc_device_info *device;
    for (size_t i = 0; (device = rc_device_list_get(list, i)); i++) {
        bool chosen = !wanted[0];
        for (size_t w = 0; wanted[w]; w++)
            chosen |= is_named(device, wanted[w]);
        if (!chosen)
            continue;
        if (device->problem)
            cli_validation_note(survey->validation, "%s is left out: %s", device->id,
                                device->problem);
        else
            g_strv_builder_add(ids, device->id);
        if (!device->problem && device->is_host && cli_interface_of(device->id) != CLI_OPENMP)
            cli_validation_note(survey->validation, "%s is no GPU: it runs on this machine's CPU",
                                device->id);
    }
    *out = g_strv_builder_end(ids);
    return RC_OK;
}

rc_status cli_survey_measure(cli_survey *survey, const rc_descriptor *descriptor,
                             const rc_case *cases, size_t case_count, const char *const *devices,
                             rc_run_options options, rc_error *err)
{
    rc_runs *runs = survey->validation->runs;
    size_t first = rc_runs_count(runs);
    rc_status status = RC_OK;
    options.ported = true;
    options.skip_energy = true;
    for (size_t i = 0; devices[i]; i++) {
        options.device = devices[i];
        status = rc_runs_measure(runs, descriptor, cases, case_count, &options, err);
        /* One device may lack what this application needs, such as double precision. */
        if (status == RC_EUNAVAILABLE)
            cli_validation_note(survey->validation, "%s is left out: %s", devices[i], err->message);
        else if (status != RC_OK)
            break;
    }
    const rc_run *run;
    for (size_t i = first; (run = rc_runs_get(runs, i)); i++)
        cli_survey_add(survey, descriptor, run, run->machine);
    return status == RC_EUNAVAILABLE && rc_runs_count(runs) > first ? RC_OK : status;
}
