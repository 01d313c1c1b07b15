/* A profile's devices as tables and as results. */
#include "cli/show/devices.h"

#include <math.h>
#include <stdio.h>

#include "cli/show/figures.h"

static json_t *numbers(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, cli_json_number(values[i]));
    return array;
}

static json_t *entry_results(const rc_device_summary *device)
{
    json_t *results = json_array();
    for (size_t i = 0; i < device->entry_count; i++) {
        const rc_profile_entry *entry = &device->entries[i];
        json_t *result = cli_add_object(results);
        cli_set_text(result, "name", entry->name);
        cli_set_text(result, "unit", entry->unit);
        cli_set_text(result, "origin", cli_entry_origin(entry));
        cli_set_text(result, "note", entry->note);
        cli_set_number(result, "spread", entry->spread > 0 ? entry->spread : NAN);
        if (!entry->x_name) {
            cli_set_number(result, "value", entry->value);
            continue;
        }
        cli_set_number(result, "threads", entry->threads > 0 ? entry->threads : NAN);
        cli_set(result, "at", numbers(entry->x, entry->point_count));
        cli_set(result, "values", numbers(entry->y, entry->point_count));
    }
    return results;
}

json_t *cli_device_results(const rc_profile *profile, bool all)
{
    json_t *results = json_array();
    for (size_t i = 0; i < rc_profile_device_count(profile); i++) {
        const rc_device_summary *device = rc_profile_summary(profile, i);
        if (device->host_from)
            continue;
        g_autoptr(GPtrArray) remarks = cli_device_remarks(device);
        json_t *result = cli_add_object(results);
        cli_set_text(result, "machine", rc_profile_name(profile));
        cli_set_text(result, "device", device->device);
        cli_set_text(result, "kind", device->kind);
        cli_set_text(result, "model", device->model);
        cli_set_number(result, "peak_flops_f32", device->peak_flops_f32);
        cli_set_number(result, "peak_flops_f64", device->peak_flops_f64);
        cli_set_number(result, "memory_read_bytes_per_s", device->memory_read_bytes_per_s);
        cli_set_number(result, "specified_share", device->specified_share);
        cli_set(result, "warnings",
                cli_json_texts((const char *const *)remarks->pdata, remarks->len));
        if (all)
            cli_set(result, "figures", entry_results(device));
    }
    return results;
}

static bool needs_remark(const rc_profile_entry *entry)
{
    return entry->origin == RC_ORIGIN_UNMEASURED ||
           (entry->origin == RC_ORIGIN_MEASURED && entry->note);
}

static bool same_remark(const rc_profile_entry *a, const rc_profile_entry *b)
{
    return a->origin == b->origin && g_strcmp0(a->note, b->note) == 0;
}

GPtrArray *cli_device_remarks(const rc_device_summary *device)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < device->warning_count; i++)
        g_ptr_array_add(remarks, g_strdup(device->warnings[i]));
    /* Figures that share a reason make one sentence, at the first of them. */
    for (size_t i = 0; i < device->entry_count; i++) {
        const rc_profile_entry *entry = &device->entries[i];
        size_t before = 0, after = 0;
        for (size_t j = 0; needs_remark(entry) && j < device->entry_count; j++) {
            before += j < i && same_remark(entry, &device->entries[j]);
            after += j > i && same_remark(entry, &device->entries[j]);
        }
        if (!needs_remark(entry) || before > 0)
            continue;
        g_autofree char *others =
            after > 0 ? g_strdup_printf(" and %zu more", after) : g_strdup("");
        g_ptr_array_add(
            remarks,
            g_strdup_printf("%s%s%s: %s",
                            entry->origin == RC_ORIGIN_UNMEASURED ? "could not measure " : "",
                            entry->name, others, entry->note));
    }
    return remarks;
}

cli_table *cli_device_table(const rc_device_summary *device, bool all)
{
    cli_table *table = cli_table_create("figure", ">value", ">spread", "origin", NULL);
    g_autoptr(GArray) figures = cli_figures(device, all);
    for (guint i = 0; i < figures->len; i++) {
        const cli_figure *figure = &g_array_index(figures, cli_figure, i);
        const rc_profile_entry *entry = figure->entry;
        cli_table_row(table, figure->label, cli_entry_value(entry).text,
                      entry->spread > 0 ? cli_percent(entry->spread).text : "", NULL);
        if (entry->origin == RC_ORIGIN_SPECIFIED && entry->note)
            cli_table_cell(table, "specified (%s)", entry->note);
        else
            cli_table_cell(table, "%s%s", cli_entry_origin(entry),
                           entry->origin == RC_ORIGIN_MEASURED && entry->note ? ", see note" : "");
    }
    return table;
}

void cli_print_profile(const rc_profile *profile, bool all)
{
    const char *name = rc_profile_name(profile), *description = rc_profile_description(profile);
    cli_print_wrapped("", "%s%s%s", name, description ? ": " : "", description ? description : "");
    const char *host_from = NULL;
    for (size_t i = 0; i < rc_profile_device_count(profile); i++) {
        const rc_device_summary *device = rc_profile_summary(profile, i);
        if (device->host_from) {
            host_from = device->host_from;
            continue;
        }
        putchar('\n');
        cli_print_wrapped("", "%s%s%s", device->device, device->model ? ": " : "",
                          device->model ? device->model : "");
        g_autoptr(cli_table) table = cli_device_table(device, all);
        cli_table_print(table, 2);
        g_autoptr(GPtrArray) remarks = cli_device_remarks(device);
        for (guint j = 0; j < remarks->len; j++)
            cli_print_wrapped("  Note: ", "%s", (const char *)remarks->pdata[j]);
    }
    if (host_from) {
        putchar('\n');
        cli_print_wrapped("",
                          "It has no CPU, so predictions use that of %s. Choose another host with "
                          "--machine %s+HOST.",
                          host_from, rc_profile_path(profile) ? rc_profile_path(profile) : name);
    }
}
