/* `roofcast devices`: what can run code here, and why the rest cannot. */
#include <stdio.h>

#include "cli/cli.h"
#include "roofcast/devices.h"

static void print_table(const rc_device_list *list)
{
    g_autoptr(cli_table) table =
        cli_table_create("Device", "Name", ">Units", ">Memory", "Driver", "Notes", NULL);
    const rc_device_info *device;
    for (size_t i = 0; (device = rc_device_list_get(list, i)); i++) {
        if (device->problem)
            continue;
        bool emulated = device->is_host && i > 0;
        cli_table_row(table, device->id, device->name, cli_count(device->compute_units).text,
                      cli_bytes(device->memory_bytes).text, device->driver, NULL);
        cli_table_cell(table, "%s%s%s", emulated ? "runs on the CPU" : "",
                       emulated && !device->has_f64 ? ", " : "",
                       device->has_f64 ? "" : "no double precision");
    }
    cli_table_print(table, 0);
    for (size_t i = 0; (device = rc_device_list_get(list, i)); i++) {
        if (!device->problem)
            continue;
        putchar('\n');
        cli_print_wrapped("", "No %s device: %s", device->interface, device->problem);
    }
}

/* Results are the devices that can be used; what is missing stands beside them. */
static void print_results(const rc_device_list *list, cli_format format)
{
    g_autoptr(json_t) results = json_array();
    g_autoptr(json_t) extra = json_object();
    json_t *unavailable = json_array();
    cli_set(extra, "unavailable", unavailable);
    const rc_device_info *device;
    for (size_t i = 0; (device = rc_device_list_get(list, i)); i++) {
        if (device->problem) {
            json_t *missing = cli_add_object(unavailable);
            cli_set_text(missing, "interface", device->interface);
            cli_set_text(missing, "reason", device->problem);
            continue;
        }
        json_t *result = cli_add_object(results);
        cli_set_text(result, "device", device->id);
        cli_set_text(result, "kind", g_str_equal(device->interface, "cpu") ? "cpu" : "gpu");
        cli_set_text(result, "interface", device->interface);
        cli_set_text(result, "name", device->name);
        cli_set_text(result, "driver", device->driver);
        cli_set_number(result, "compute_units", device->compute_units);
        cli_set_number(result, "memory_bytes", device->memory_bytes);
        cli_set_bool(result, "f64", device->has_f64);
        cli_set_bool(result, "runs_on_host", device->is_host);
    }
    cli_print_results(format, results, extra);
}

static rc_status run(const cli_args *args, rc_error *err)
{
    rc_device_list *list = NULL;
    rc_status status = rc_device_list_create(&list, err);
    if (status == RC_OK && args->format == CLI_TABLE)
        print_table(list);
    else if (status == RC_OK)
        print_results(list, args->format);
    rc_device_list_destroy(list);
    return status;
}

const cli_command cli_command_devices = {
    .name = "devices",
    .summary = "List the devices that can run code here",
    .details = "Lists the CPU and every CUDA and OpenCL device under the name that --device takes, "
               "and says why an interface offers none. Units are a CPU's hardware threads or a "
               "GPU's multiprocessors. Predictions need only a profile, not the device: `roofcast "
               "show` lists those.",
    .examples = (const char *const[]){"roofcast devices", "roofcast devices --format json", NULL},
    .groups = CLI_FORMAT,
    .run = run,
};
