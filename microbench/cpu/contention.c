/* Reads the kernel's account of CPU time, as proc_stat(5) describes it. */
#include "microbench/cpu/contention.h"

#include <glib.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

enum {
    IDLE = 3,
    WAITING_FOR_IO = 4,
    STOLEN = 7,
    COLUMNS = 8,
};

static bool is_occupied(const rc_topology *topology, gint64 os_index)
{
    for (int slot = 0; slot < topology->threads; slot++)
        if (topology->cpus[slot].os_index == os_index)
            return true;
    return false;
}

rc_cpu_usage rc_cpu_usage_parse(const rc_topology *topology, const char *text)
{
    rc_cpu_usage usage = {0};
    double tick_s = 1 / (double)sysconf(_SC_CLK_TCK);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest = NULL;
        if (!g_str_has_prefix(*line, "cpu") || !g_ascii_isdigit((*line)[3]) ||
            !is_occupied(topology, g_ascii_strtoll(*line + 3, &rest, 10)))
            continue;
        for (int column = 0; column < COLUMNS; column++) {
            double time_s = g_ascii_strtod(rest, &rest) * tick_s;
            usage.total_s += time_s;
            if (column == STOLEN)
                usage.stolen_s += time_s;
            else if (column != IDLE && column != WAITING_FOR_IO)
                usage.busy_s += time_s;
        }
    }
    return usage;
}

rc_cpu_usage rc_cpu_usage_read(const rc_topology *topology)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/stat", &text, NULL, NULL);
    rc_cpu_usage usage = rc_cpu_usage_parse(topology, text ? text : "");
    struct timespec own = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    usage.own_s = (double)own.tv_sec + 1e-9 * (double)own.tv_nsec;
    return usage;
}

double rc_cpu_usage_foreign_share(rc_cpu_usage before, rc_cpu_usage after)
{
    double total_s = after.total_s - before.total_s;
    double others_s = fmax((after.busy_s - before.busy_s) - (after.own_s - before.own_s), 0);
    return total_s > 0 ? fmin((others_s + after.stolen_s - before.stolen_s) / total_s, 1) : 0;
}
