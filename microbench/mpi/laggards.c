/* Sets each node's headline rates against those of its peers. */
#include <math.h>

#include "model/profile/profile.h"
#include "model/support/statistics.h"
#include "roofcast/mpi.h"

static const double LAG_SHARE = 0.1;

static const struct {
    const char *name, *unit;
    size_t offset;
} rates[] = {
    {"peak_flops_f32", "FLOP/s", offsetof(rc_profiled_device, peak_flops[RC_SINGLE])},
    {"peak_flops_f64", "FLOP/s", offsetof(rc_profiled_device, peak_flops[RC_DOUBLE])},
    {"memory_read_bytes_per_s", "B/s", offsetof(rc_profiled_device, memory_read_bytes_per_s)},
};

typedef struct {
    const rc_profile *const *nodes;
    size_t count;
    void (*report)(const rc_node_rate *rate, void *context);
    void *context;
    double *distances; /**< By node: how far its rates lie from its peers', in all. */
} comparison;

static rc_figure figure_of(const rc_profile *node, const char *name, size_t rate)
{
    const rc_profiled_device *device = rc_profile_find(node, name);
    if (!device || device->host_from)
        return (rc_figure){.value = NAN};
    rc_figure figure = *(const rc_figure *)((const char *)device + rates[rate].offset);
    return figure.origin == RC_ORIGIN_UNMEASURED ? (rc_figure){.value = NAN} : figure;
}

static void compare_rate(const comparison *c, const char *device, size_t rate)
{
    g_autofree double *others = g_new(double, c->count);
    for (size_t node = 0; node < c->count; node++) {
        size_t known = 0;
        for (size_t peer = 0; peer < c->count; peer++) {
            others[known] = figure_of(c->nodes[peer], device, rate).value;
            known += peer != node && others[known] > 0;
        }
        rc_figure own = figure_of(c->nodes[node], device, rate);
        rc_node_rate row = {.node = node,
                            .device = device,
                            .figure = rates[rate].name,
                            .unit = rates[rate].unit,
                            .value = own.value,
                            .peers = rc_median(others, known)};
        /* Lacking a device is a fault only where most peers have it. */
        if (isnan(own.value) && 2 * known < c->count)
            continue;
        row.lags = isnan(own.value) || own.value < row.peers * (1 - fmax(LAG_SHARE, own.spread));
        c->distances[node] += row.lags + fmax(fabs(log(own.value / row.peers)), 0);
        c->report(&row, c->context);
    }
}

size_t rc_nodes_compare(const rc_profile *const *nodes, size_t count,
                        void (*report)(const rc_node_rate *rate, void *context), void *context)
{
    g_autofree double *distances = g_new0(double, count);
    comparison c = {.nodes = nodes,
                    .count = count,
                    .report = report,
                    .context = context,
                    .distances = distances};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t node = 0; node < count; node++) {
        for (guint i = 0; i < nodes[node]->devices->len; i++) {
            const rc_profiled_device *device = nodes[node]->devices->pdata[i];
            if (!g_hash_table_add(seen, (char *)device->name))
                continue;
            for (size_t rate = 0; rate < G_N_ELEMENTS(rates); rate++)
                compare_rate(&c, device->name, rate);
        }
    }
    size_t typical = 0;
    for (size_t node = 1; node < count; node++)
        if (distances[node] < distances[typical])
            typical = node;
    return typical;
}
