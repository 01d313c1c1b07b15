/* Saves the profiles of a cluster's nodes, and names those that lag. */
#include "cli/mpi/nodes.h"

#include <math.h>
#include <stdio.h>

#include "roofcast/mpi.h"

typedef struct {
    const GPtrArray *nodes;
    json_t *results;
    cli_table *table;
    GPtrArray *laggards; /**< Of names, ended by NULL once complete. */
} findings;

static void add_rate(const rc_node_rate *rate, void *context)
{
    const findings *f = context;
    const char *node = rc_profile_name(f->nodes->pdata[rate->node]);
    json_t *result = cli_add_object(f->results);
    cli_set_text(result, "node", node);
    cli_set_text(result, "device", rate->device);
    cli_set_text(result, "figure", rate->figure);
    cli_set_number(result, "value", rate->value);
    cli_set_number(result, "peers", rate->peers);
    cli_set_bool(result, "lags", rate->lags);
    cli_table_row(f->table, node, rate->device, rate->figure, cli_si(rate->value, rate->unit).text,
                  cli_percent(rate->value / rate->peers).text,
                  !rate->lags          ? ""
                  : isnan(rate->value) ? "missing"
                                       : "lags",
                  NULL);
    if (rate->lags && !g_ptr_array_find(f->laggards, node, NULL))
        g_ptr_array_add(f->laggards, (char *)node);
}

/* Prints the comparison, and returns the names of the nodes that lag; "" for none. */
static char *report(const GPtrArray *nodes, cli_format format, size_t *typical)
{
    g_autoptr(json_t) results = json_array();
    g_autoptr(cli_table) table =
        cli_table_create("Node", "Device", "Figure", ">Value", ">Of its peers'", "Remark", NULL);
    g_autoptr(GPtrArray) laggards = g_ptr_array_new();
    findings f = {.nodes = nodes, .results = results, .table = table, .laggards = laggards};
    *typical = rc_nodes_compare((const rc_profile *const *)nodes->pdata, nodes->len, add_rate, &f);
    if (format == CLI_TABLE)
        cli_table_print(table, 0);
    else
        cli_print_results(format, results, NULL);
    fflush(stdout);
    if (laggards->len == 0)
        cli_note(nodes->len > 1 ? "no node lags its peers"
                                : "there is one node, so it has no peers to lag");
    g_ptr_array_add(laggards, NULL);
    return g_strjoinv(", ", (char **)laggards->pdata);
}

rc_status cli_nodes_compare(const cli_args *args, rc_error *err)
{
    g_autoptr(GPtrArray) nodes = cli_profile_list();
    if (args->input_count < 2)
        return CLI_FAIL(err, RC_EINVAL, "--nodes: name two profiles or more, as in node*.yaml");
    for (size_t i = 0; i < args->input_count; i++) {
        rc_profile *profile = NULL;
        rc_status status = rc_profile_load(args->inputs[i], &profile, err);
        if (status != RC_OK)
            return status;
        g_ptr_array_add(nodes, profile);
    }
    size_t typical = 0;
    g_autofree char *laggards = report(nodes, args->format, &typical);
    return *laggards ? CLI_FAIL(err, RC_EFAILED, "nodes that lag their peers: %s", laggards)
                     : RC_OK;
}

static void keep_node(rc_profile *profile, void *nodes)
{
    g_ptr_array_add(nodes, profile);
}

/* cluster.yaml's node n01 goes to cluster.n01.yaml. */
static rc_status save_node(const rc_profile *node, const char *path, rc_error *err)
{
    g_autoptr(GString) file = g_string_new(path);
    if (g_str_has_suffix(path, ".yaml"))
        g_string_truncate(file, file->len - (sizeof ".yaml" - 1));
    g_autofree char *name = g_strdelimit(g_strdup(rc_profile_name(node)), "/", '_');
    g_string_append_printf(file, ".%s.yaml", name);
    const rc_device_summary *device;
    for (size_t i = 0; (device = rc_profile_summary(node, i)); i++)
        for (size_t w = 0; w < device->warning_count; w++)
            cli_note("%s, %s: %s", name, device->device, device->warnings[w]);
    return rc_profile_save(node, file->str, err);
}

rc_status cli_nodes_profile(const cli_args *args, const rc_measure_options *options,
                            const char *path, rc_error *err)
{
    g_autoptr(GPtrArray) nodes = cli_profile_list();
    rc_status measured = rc_nodes_measure(options, keep_node, nodes, err), status = RC_OK;
    if (nodes->len == 0)
        return measured;
    size_t typical = 0;
    g_autofree char *laggards = report(nodes, args->format, &typical);
    if (*laggards)
        cli_note("nodes that lag their peers: %s", laggards);
    for (guint i = 0; status == RC_OK && i < nodes->len; i++)
        status = save_node(nodes->pdata[i], path, err);

    rc_profile *profile = nodes->pdata[typical];
    rc_mpi_keep_figures(profile, path);
    if (status == RC_OK)
        status = args->device_count > 0 ? rc_profile_update(profile, path, err)
                                        : rc_profile_save(profile, path, err);
    if (status == RC_OK)
        cli_note("saved the typical node, %s, in %s, and every node beside it",
                 rc_profile_name(profile), path);
    return status == RC_OK ? measured : status;
}
