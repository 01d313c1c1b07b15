/* Predictions as tables, and their explanation on a terminal. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/predict/forecast.h"

/* The explanation leaves out limits below this share of their kernel's time. */
#define LEAST_LIMIT_SHARE 0.02

const char cli_forecast_legend[] =
    "Time is for one call, copies to and from a GPU included. Compute is the same with the data "
    "already there. Floor is the roofline bound on it, which no tuning can beat.";

char *cli_forecast_sizes(const cli_forecast *forecast, size_t case_index)
{
    return cli_sizes_text(cli_sweep_case(forecast->sweep, case_index), forecast->sweep->size_count);
}

static bool is_swept(const cli_sweep *sweep, size_t size_index)
{
    for (size_t c = 1; c < sweep->case_count; c++)
        if (cli_sweep_case(sweep, c)[size_index].value != sweep->sizes[size_index].value)
            return true;
    return false;
}

/* Those of a case's sizes that the sweep varies, or else those that it does not. */
static char *some_sizes(const cli_sweep *sweep, size_t case_index, bool swept)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(rc_size));
    for (size_t i = 0; i < sweep->size_count; i++)
        if (is_swept(sweep, i) == swept)
            g_array_append_val(chosen, cli_sweep_case(sweep, case_index)[i]);
    return cli_sizes_text((const rc_size *)chosen->data, chosen->len);
}

char *cli_forecast_title(const cli_forecast *forecast)
{
    g_autofree char *fixed = some_sizes(forecast->sweep, 0, false);
    return g_strdup_printf("Predicted for %s%s%s", rc_descriptor_name(forecast->descriptor),
                           *fixed ? " at " : "", fixed);
}

static void add_times(cli_table *table, const rc_prediction *p)
{
    if (!p->fits) {
        cli_table_row(table, "-", "-", "-", "-", "-", NULL);
        cli_table_cell(table, "does not fit: needs %s, has %s", cli_bytes(p->data_bytes).text,
                       cli_bytes(p->capacity_bytes).text);
        return;
    }
    bool copies = p->transfer_s > 0;
    cli_table_row(table, cli_seconds(p->total_s).text,
                  copies ? cli_percent(p->transfer_s / p->total_s).text : "-",
                  cli_seconds(p->compute_s).text, NULL);
    cli_table_cell(table, "%s to %s", cli_seconds(p->compute_interval_s[0]).text,
                   cli_seconds(p->compute_interval_s[1]).text);
    cli_table_cell(table, "%s", cli_seconds(p->floor_s).text);
    const char *bound = p->bound ? p->bound : "-";
    if (strcmp(p->kind, "gpu") == 0 && p->launches == 0)
        cli_table_cell(table, "no parallel loop: stays on the host");
    else if (p->transfer_s > p->compute_s)
        cli_table_cell(table, "copies, then %s", bound);
    else
        cli_table_cell(table, "%s", bound);
}

cli_table *cli_forecast_table(const cli_forecast *forecast)
{
    cli_table *table = cli_table_create("Sizes", "Machine", "Device", ">Time", ">Copies",
                                        ">Compute", "90% interval", ">Floor", "Limited by", NULL);
    for (size_t c = 0; c < forecast->sweep->case_count; c++) {
        g_autofree char *sizes = some_sizes(forecast->sweep, c, true);
        for (size_t t = 0; t < forecast->machines->target_count; t++) {
            const rc_prediction *prediction = cli_forecast_at(forecast, c, t);
            cli_table_row(table, sizes, forecast->machines->targets[t].machine, prediction->device,
                          NULL);
            add_times(table, prediction);
        }
    }
    return table;
}

static void add_line(cli_table *table, int line)
{
    if (line > 0)
        cli_table_cell(table, "%d", line);
    else
        cli_table_row(table, "", NULL);
}

cli_table *cli_kernel_table(const rc_prediction *prediction)
{
    cli_table *table = cli_table_create("Kernel", ">Line", "Runs", ">Calls", ">Items", ">Time",
                                        ">Share", ">Floor", "Limited by", NULL);
    for (size_t i = 0; i < prediction->kernel_count; i++) {
        const rc_kernel_prediction *k = &prediction->kernels[i];
        cli_table_cell(table, "%s", k->name);
        add_line(table, k->line);
        const char *on_host = k->parallel ? "CPU, parallel" : "CPU, serial";
        cli_table_row(table, k->on_host ? on_host : "GPU", cli_count(k->launches).text,
                      k->parallel ? cli_count(k->items).text : "-", cli_seconds(k->time_s).text,
                      cli_percent(k->time_s / prediction->compute_s).text,
                      cli_seconds(k->floor_s).text, k->bound ? k->bound : "-", NULL);
    }
    return table;
}

static void print_limits(const rc_kernel_prediction *kernel)
{
    if (kernel->limit_count == 0)
        return;
    putchar('\n');
    cli_print_wrapped("  ", "What each limit alone would take in %s:", kernel->name);
    g_autoptr(cli_table) table = cli_table_create("Limit", ">Line", ">Time", ">Of kernel", NULL);
    for (size_t i = 0; i < kernel->limit_count; i++) {
        const rc_limit *limit = &kernel->limits[i];
        if (i > 0 && !(limit->time_s >= LEAST_LIMIT_SHARE * kernel->time_s))
            break;
        cli_table_cell(table, "%s", limit->name);
        add_line(table, limit->line);
        cli_table_row(table, cli_seconds(limit->time_s).text,
                      cli_percent(limit->time_s / kernel->time_s).text, NULL);
    }
    cli_table_print(table, 4);
}

static void print_totals(const rc_prediction *p)
{
    cli_print_wrapped("  Work:    ", "%s on %s of data", cli_si(p->flops, "FLOP").text,
                      cli_bytes(p->data_bytes).text);
    if (p->transfer_s > 0)
        cli_print_wrapped("  Copies:  ", "%s in and %s out, in %s", cli_bytes(p->bytes_in).text,
                          cli_bytes(p->bytes_out).text, cli_seconds(p->transfer_s).text);
    if (p->one_off_s > 0)
        cli_print_wrapped("  Once:    ", "%s of start-up and allocation, not counted above",
                          cli_seconds(p->one_off_s).text);
    if (isfinite(p->energy_j))
        cli_print_wrapped("  Energy:  ", "%s", cli_si(p->energy_j, "J").text);
}

static void explain_prediction(const rc_prediction *prediction, const cli_target *target,
                               const char *sizes)
{
    const char *model = target->device->model;
    putchar('\n');
    cli_print_wrapped("", "%s %s (%s)%s%s", target->machine, prediction->device,
                      model ? model : prediction->kind, *sizes ? " at " : "", sizes);
    print_totals(prediction);
    if (prediction->fits) {
        putchar('\n');
        g_autoptr(cli_table) kernels = cli_kernel_table(prediction);
        cli_table_print(kernels, 2);
        for (size_t i = 0; i < prediction->kernel_count; i++)
            print_limits(&prediction->kernels[i]);
    }
    if (prediction->assumption_count)
        puts("\n  Assumptions:");
    for (size_t i = 0; i < prediction->assumption_count; i++)
        cli_print_wrapped("    - ", "%s", prediction->assumptions[i]);
}

void cli_forecast_print(const cli_forecast *forecast, bool explain)
{
    g_autofree char *title = cli_forecast_title(forecast);
    cli_print_wrapped("", "%s\n", title);
    g_autoptr(cli_table) table = cli_forecast_table(forecast);
    cli_table_print(table, 0);
    cli_print_wrapped("", "\n%s%s", cli_forecast_legend,
                      explain ? "" : " --explain gives each kernel's limits and the assumptions.");
    for (size_t c = 0; explain && c < forecast->sweep->case_count; c++) {
        g_autofree char *sizes = cli_forecast_sizes(forecast, c);
        for (size_t t = 0; t < forecast->machines->target_count; t++)
            explain_prediction(cli_forecast_at(forecast, c, t), &forecast->machines->targets[t],
                               sizes);
    }
}
