/* Choosing, naming and printing the figures of a device. */
#include "cli/show/figures.h"

#include <string.h>

typedef struct {
    const char *name, *label;
} chief;

static const chief cpu_figures[] = {
    {"peak_flops_f32", "Peak, single precision"},
    {"peak_flops_f64", "Peak, double precision"},
    {"memory_read_bytes_per_s", "Memory read"},
    {"memory.bytes_per_s.triad", "Memory triad, write-allocate not counted"},
    {"memory.thread_bytes_per_s.read", "Memory read, one thread"},
    {"memory.latency_s", "Memory latency"},
    {"topology.threads", "Threads"},
    {"topology.cores", "Cores"},
    {"topology.vector_bits", "Vector bits"},
    {"clock_hz", "Clock"},
    {"l1.capacity_bytes", "L1 advertised"},
    {"l1.usable_bytes", "L1 usable"},
    {"l1.thread_bytes_per_s.read", "L1 read, one thread"},
    {"l1.latency_s", "L1 latency"},
    {"l2.capacity_bytes", "L2 advertised"},
    {"l2.usable_bytes", "L2 usable"},
    {"l2.thread_bytes_per_s.read", "L2 read, one thread"},
    {"l2.latency_s", "L2 latency"},
    {"l3.capacity_bytes", "L3 advertised"},
    {"l3.usable_bytes", "L3 usable"},
    {"l3.thread_bytes_per_s.read", "L3 read, one thread"},
    {"l3.latency_s", "L3 latency"},
    {"pages.tlb_reach_bytes", "TLB reach"},
    {"core.branch_miss_s", "Branch miss"},
    {"power.idle_w", "Power, idle"},
    {0},
};

static const chief gpu_figures[] = {
    {"peak_flops_f32", "Peak, single precision"},
    {"peak_flops_f64", "Peak, double precision"},
    {"memory_read_bytes_per_s", "Memory read"},
    {"memory.copy_bytes_per_s", "Memory copy"},
    {"memory.latency_s", "Memory latency"},
    {"memory.capacity_bytes", "Memory capacity"},
    {"multiprocessors", "Multiprocessors"},
    {"clock_hz", "Clock"},
    {"l1.read_bytes_per_s", "L1 read"},
    {"l1.latency_s", "L1 latency"},
    {"l2.capacity_bytes", "L2 advertised"},
    {"l2.usable_bytes", "L2 usable"},
    {"l2.read_bytes_per_s", "L2 read"},
    {"l2.latency_s", "L2 latency"},
    {"launch.alone_s", "Launch and wait"},
    {"launch.queued_s", "Launch, queued"},
    {"launch.block_s", "Dispatch per block"},
    {"link.to_device_pageable.bytes_per_s", "Copy in, pageable"},
    {"link.to_host_pageable.bytes_per_s", "Copy out, pageable"},
    {"link.to_device_pinned.bytes_per_s", "Copy in, pinned"},
    {"link.to_host_pinned.bytes_per_s", "Copy out, pinned"},
    {"startup.context_s", "Start-up"},
    {"power.idle_w", "Power, idle"},
    {0},
};

const rc_profile_entry *cli_find_entry(const rc_device_summary *device, const char *name)
{
    for (size_t i = 0; i < device->entry_count; i++)
        if (strcmp(device->entries[i].name, name) == 0)
            return &device->entries[i];
    return NULL;
}

GArray *cli_figures(const rc_device_summary *device, bool all)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(cli_figure));
    for (size_t i = 0; all && i < device->entry_count; i++) {
        cli_figure figure = {.label = device->entries[i].name, .entry = &device->entries[i]};
        if (!figure.entry->x_name)
            g_array_append_val(figures, figure);
    }
    const chief *chiefs = strcmp(device->kind, "cpu") == 0 ? cpu_figures : gpu_figures;
    for (; !all && chiefs->name; chiefs++) {
        cli_figure figure = {.label = chiefs->label, .entry = cli_find_entry(device, chiefs->name)};
        if (figure.entry)
            g_array_append_val(figures, figure);
    }
    return figures;
}

cli_quantity cli_entry_value(const rc_profile_entry *entry)
{
    if (strcmp(entry->unit, "s") == 0)
        return cli_seconds(entry->value);
    if (strcmp(entry->unit, "B") == 0)
        return cli_bytes(entry->value);
    return entry->unit[0] ? cli_si(entry->value, entry->unit) : cli_count(entry->value);
}

const char *cli_entry_origin(const rc_profile_entry *entry)
{
    if (entry->origin == RC_ORIGIN_MEASURED)
        return "measured";
    return entry->origin == RC_ORIGIN_UNMEASURED ? "unmeasured" : "specified";
}
