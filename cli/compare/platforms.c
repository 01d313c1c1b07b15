/* Tells which devices are one piece of hardware seen through different interfaces. */
#include <string.h>

#include "cli/compare/survey.h"

/* OpenCL gives a GPU the name that CUDA does, and a CPU its name with additions. */
static bool is_same_hardware(const cli_entry *opencl, const cli_entry *native)
{
    return native->interface != CLI_OPENCL && native->machine == opencl->machine &&
           native->run->model[0] && strstr(opencl->run->model, native->run->model);
}

/* One entry for each machine, device and product. */
static GPtrArray *distinct_devices(const cli_survey *survey)
{
    GPtrArray *devices = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < survey->entries->len; i++) {
        cli_entry *entry = survey->entries->pdata[i];
        if (g_hash_table_add(
                seen, g_strjoin("\n", entry->machine, entry->run->device, entry->run->model, NULL)))
            g_ptr_array_add(devices, entry);
    }
    return devices;
}

/* A machine's identical GPUs count as one platform, named after the first. */
static const char *hardware_of(const cli_entry *entry, const GPtrArray *devices)
{
    const char *twin = NULL;
    for (guint i = 0; i < devices->len; i++) {
        const cli_entry *other = devices->pdata[i];
        if (entry->interface == CLI_OPENCL && is_same_hardware(entry, other))
            return other->run->device;
        if (!twin && other->machine == entry->machine && other->interface == entry->interface &&
            entry->run->model[0] && g_str_equal(other->run->model, entry->run->model))
            twin = other->run->device;
    }
    return twin ? twin : entry->run->device;
}

void cli_survey_name_platforms(cli_survey *survey)
{
    g_autoptr(GPtrArray) devices = distinct_devices(survey);
    for (guint i = 0; i < survey->entries->len; i++) {
        cli_entry *entry = survey->entries->pdata[i];
        g_autofree char *name = g_strconcat(entry->machine, "/", hardware_of(entry, devices), NULL);
        entry->platform = g_intern_string(name);
    }
}
