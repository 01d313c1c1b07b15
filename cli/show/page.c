/* The page of one profile or several: rooflines, curves and figures. */
#include <math.h>
#include <string.h>

#include "cli/report/chart.h"
#include "cli/show/devices.h"
#include "cli/show/figures.h"

/* The curves whose names match `pattern` share a chart; what the `*` matched names each series. */
static const struct {
    const char *pattern, *title, *x_label, *y_label;
} charts[] = {
    {"bytes_per_s_by_bytes.read", "Read bandwidth", "Working set", "Bandwidth"},
    {"access.read_bytes_per_s_by_bytes", "Read bandwidth", "Working set", "Bandwidth"},
    {"access.*latency_s_by_bytes", "Latency of dependent loads", "Working set", "Latency"},
    {"bytes_per_s_by_bytes.triad", "Triad bandwidth, write-allocate not counted", "Working set",
     "Bandwidth"},
    {"l2.hit_fraction_by_bytes", "Data still in L2 at the next launch", "Working set", "Hits"},
    {"*.read_bytes_per_s_by_blocks", "Read bandwidth by occupancy", "Blocks", "Bandwidth"},
    {"access.random_*_per_s_by_bytes", "Random access", "Working set", "Accesses"},
    {"memory.*_per_s_by_stride", "Strided access", "Stride in elements", "Accesses"},
    {"atomics.*_per_s_by_addresses", "Atomic additions", "Distinct addresses", "Additions"},
    {"openmp.*_s_by_threads", "OpenMP overheads", "Threads", "Time"},
    {"link.*.time_s_by_bytes", "Copies between host and device", "Size", "Time"},
};

static char *series_name(const char *pattern, const rc_profile_entry *entry)
{
    GString *name = g_string_new("");
    const char *star = strchr(pattern, '*');
    if (star)
        g_string_append_len(name, entry->name + (star - pattern),
                            (gssize)(strlen(entry->name) + 1 - strlen(pattern)));
    g_strchomp(g_strdelimit(name->str, "_", ' '));
    g_string_truncate(name, strlen(name->str));
    if (entry->threads > 0)
        g_string_append_printf(name, "%s%d thread%s", name->len ? ", " : "", entry->threads,
                               entry->threads > 1 ? "s" : "");
    if (name->len == 0 || entry->origin != RC_ORIGIN_MEASURED)
        g_string_append_printf(name, "%s%s", name->len ? ", " : "", cli_entry_origin(entry));
    return g_string_free(name, FALSE);
}

static void mark_caches(cli_plot *plot, const rc_device_summary *device)
{
    for (int level = 1; level <= 4; level++) {
        g_autofree char *name = g_strdup_printf("l%d.usable_bytes", level);
        g_autofree char *label = g_strdup_printf("L%d", level);
        const rc_profile_entry *usable = cli_find_entry(device, name);
        if (usable)
            cli_plot_marker(plot, usable->value, label);
    }
}

static void add_chart(cli_page *page, const rc_device_summary *device, size_t chart)
{
    g_autoptr(cli_plot) plot = NULL;
    for (size_t i = 0; i < device->entry_count; i++) {
        const rc_profile_entry *entry = &device->entries[i];
        if (entry->point_count == 0 || !g_pattern_match_simple(charts[chart].pattern, entry->name))
            continue;
        if (!plot) {
            bool fraction = entry->unit[0] == '\0', sizes = strcmp(entry->x_name, "bytes") == 0;
            plot = cli_plot_create(
                charts[chart].title,
                (cli_axis){.label = charts[chart].x_label, .unit = sizes ? "B" : NULL, .log = true},
                (cli_axis){.label = charts[chart].y_label,
                           .unit = fraction ? "%" : entry->unit,
                           .log = !fraction});
            if (strcmp(charts[chart].x_label, "Working set") == 0)
                mark_caches(plot, device);
        }
        g_autofree char *name = series_name(charts[chart].pattern, entry);
        cli_plot_series(plot, name, entry->origin == RC_ORIGIN_MEASURED ? CLI_LINE : CLI_DASHED);
        for (size_t point = 0; point < entry->point_count; point++)
            cli_plot_point(plot, entry->x[point], entry->y[point], NULL);
    }
    if (plot)
        cli_page_plot(page, plot);
}

static void add_device(cli_page *page, const char *machine, const rc_device_summary *device)
{
    cli_page_heading(page, "%s, %s%s%s", machine, device->device, device->model ? ": " : "",
                     device->model ? device->model : "");
    g_autoptr(GPtrArray) remarks = cli_device_remarks(device);
    if (remarks->len > 0)
        cli_page_list(page, (const char *const *)remarks->pdata, remarks->len);
    g_autoptr(cli_table) chief = cli_device_table(device, false);
    cli_page_table(page, chief);
    for (size_t chart = 0; chart < G_N_ELEMENTS(charts); chart++)
        add_chart(page, device, chart);
    g_autoptr(cli_table) all = cli_device_table(device, true);
    cli_page_fold_begin(page, false, "All figures");
    cli_page_table(page, all);
    cli_page_fold_end(page);
}

static void add_rooflines(cli_page *page, rc_profile *const *profiles, const char *const *names,
                          size_t count)
{
    g_autoptr(cli_plot) singles = cli_plot_roofline("Rooflines, single precision");
    g_autoptr(cli_plot) doubles = cli_plot_roofline("Rooflines, double precision");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < rc_profile_device_count(profiles[i]); j++) {
            const rc_device_summary *device = rc_profile_summary(profiles[i], j);
            if (device->host_from || isnan(device->memory_read_bytes_per_s))
                continue;
            g_autofree char *name = g_strdup_printf("%s %s", names[i], device->device);
            if (!isnan(device->peak_flops_f32))
                cli_plot_roof(singles, name, device->peak_flops_f32,
                              device->memory_read_bytes_per_s);
            if (!isnan(device->peak_flops_f64))
                cli_plot_roof(doubles, name, device->peak_flops_f64,
                              device->memory_read_bytes_per_s);
        }
    }
    cli_page_plot(page, singles);
    cli_page_plot(page, doubles);
}

rc_status cli_profile_page(rc_profile *const *profiles, const char *const *names, size_t count,
                           const char *path, rc_error *err)
{
    g_autoptr(cli_page) page = count == 1 ? cli_page_create("Profile of %s", names[0])
                                          : cli_page_create("Profiles of %zu machines", count);
    if (count == 1 && rc_profile_description(profiles[0]))
        cli_page_lead(page, "%s", rc_profile_description(profiles[0]));
    add_rooflines(page, profiles, names, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < rc_profile_device_count(profiles[i]); j++)
            if (!rc_profile_summary(profiles[i], j)->host_from)
                add_device(page, names[i], rc_profile_summary(profiles[i], j));
    return cli_page_save(page, path, err);
}
