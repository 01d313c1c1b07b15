/* Reads cgroup limits, as the kernel's cgroup-v1 and cgroup-v2 guides define them. */
#include "device/topology_limits.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Version 1 writes "no limit" as a number just under 2^63. */
static const double UNLIMITED_BYTES = 0x1p62;

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static char **read_lines(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    return g_strsplit(text, "\n", -1);
}

/* The number at the start of a file. A missing file, "max" and -1 all mean no limit. */
static double read_limit(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    double value = g_ascii_strtod(text, NULL);
    return value > 0 && value < UNLIMITED_BYTES ? value : INFINITY;
}

/* The number after `key` on the line that starts with it, or `absent`. */
static double read_field(const char *folder, const char *name, const char *key, double absent)
{
    g_auto(GStrv) lines = read_lines(folder, name);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key))
            return g_ascii_strtod(*line + strlen(key), NULL);
    return absent;
}

static void limit_memory(rc_limits *limits, double limit_bytes, double used_bytes)
{
    limits->memory_bytes = fmin(limits->memory_bytes, limit_bytes);
    limits->available_bytes = fmin(limits->available_bytes, fmax(limit_bytes - used_bytes, 0));
}

/* Cached files count as used, but the kernel drops them to make room. */
static void apply_version_2(const char *group, rc_limits *limits)
{
    g_autofree char *quota = read_text(group, "cpu.max");
    char *period = NULL;
    double quota_us = g_ascii_strtod(quota, &period);
    double period_us = g_ascii_strtod(period, NULL);
    if (quota_us > 0 && period_us > 0)
        limits->cpus = fmin(limits->cpus, quota_us / period_us);

    double cached_bytes = read_field(group, "memory.stat", "inactive_file ", 0) +
                          read_field(group, "memory.stat", "active_file ", 0);
    limit_memory(limits, fmin(read_limit(group, "memory.max"), read_limit(group, "memory.high")),
                 fmax(read_field(group, "memory.current", "", 0) - cached_bytes, 0));
}

static void apply_version_1(const char *group, rc_limits *limits)
{
    double period_us = read_limit(group, "cpu.cfs_period_us");
    if (isfinite(period_us))
        limits->cpus = fmin(limits->cpus, read_limit(group, "cpu.cfs_quota_us") / period_us);

    double cached_bytes = read_field(group, "memory.stat", "total_inactive_file ", 0) +
                          read_field(group, "memory.stat", "total_active_file ", 0);
    limit_memory(limits, read_limit(group, "memory.limit_in_bytes"),
                 fmax(read_field(group, "memory.usage_in_bytes", "", 0) - cached_bytes, 0));
}

static bool lists(const char *comma_separated, const char *name)
{
    g_auto(GStrv) names = g_strsplit(comma_separated, ",", -1);
    return g_strv_contains((const char *const *)names, name);
}

/* The process's group in the version 1 hierarchy of `controller`, or in version 2 for NULL. */
static char *find_group(const char *root_dir, const char *controller)
{
    g_auto(GStrv) lines = read_lines(root_dir, "proc/self/cgroup");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) == 3 && (controller ? lists(fields[1], controller) : !*fields[1]))
            return g_strdup(fields[2]);
    }
    return NULL;
}

/* `mount` holds the fields of a mountinfo line. A container's mount shows only the part of the
 * hierarchy below its fourth field. */
static void apply_hierarchy(const char *root_dir, char **mount, const char *controller,
                            rc_limits *limits)
{
    g_autofree char *group = find_group(root_dir, controller);
    if (!group)
        return;
    g_autofree char *shown = g_strcompress(mount[3]);
    g_autofree char *mount_point = g_strcompress(mount[4]);
    char *below = g_str_has_prefix(group, shown) ? group + strlen(shown) : strchr(group, '\0');
    for (;;) {
        g_autofree char *folder = g_build_filename(root_dir, mount_point, below, NULL);
        (controller ? apply_version_1 : apply_version_2)(folder, limits);
        if (!*below)
            break;
        char *last = strrchr(below, '/');
        *(last ? last : below) = '\0';
    }
}

static void apply_mount(const char *root_dir, const char *line, rc_limits *limits)
{
    const char *separator = strstr(line, " - ");
    if (!separator)
        return;
    g_auto(GStrv) mount = g_strsplit(line, " ", 6);
    g_auto(GStrv) system = g_strsplit(separator + 3, " ", 3); /* Type, source and options. */
    if (g_strv_length(mount) < 6 || g_strv_length(system) < 3)
        return;
    if (g_str_equal(system[0], "cgroup2"))
        apply_hierarchy(root_dir, mount, NULL, limits);
    if (g_str_equal(system[0], "cgroup") && lists(system[2], "cpu"))
        apply_hierarchy(root_dir, mount, "cpu", limits);
    if (g_str_equal(system[0], "cgroup") && lists(system[2], "memory"))
        apply_hierarchy(root_dir, mount, "memory", limits);
}

/* Batch systems set these where they use no cgroups. "unlimited" reads as 0. */
static void apply_ulimit(const char *root_dir, const char *limit, const char *use,
                         rc_limits *limits)
{
    double limit_bytes = read_field(root_dir, "proc/self/limits", limit, 0);
    double used_bytes = 1024 * read_field(root_dir, "proc/self/status", use, 0);
    if (limit_bytes > 0)
        limits->available_bytes = fmin(limits->available_bytes, fmax(limit_bytes - used_bytes, 0));
}

rc_limits rc_limits_read(const char *root_dir)
{
    rc_limits limits = {
        .cpus = INFINITY,
        .memory_bytes = INFINITY,
        .available_bytes = 1024 * read_field(root_dir, "proc/meminfo", "MemAvailable:", INFINITY),
    };
    g_auto(GStrv) mounts = read_lines(root_dir, "proc/self/mountinfo");
    for (char **line = mounts; *line; line++)
        apply_mount(root_dir, *line, &limits);
    apply_ulimit(root_dir, "Max address space", "VmSize:", &limits);
    apply_ulimit(root_dir, "Max data size", "VmData:", &limits);
    return limits;
}
