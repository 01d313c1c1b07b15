/* Turns the output of `perf stat`, with or without -x, into a counts descriptor. */
#include <math.h>
#include <string.h>

#include "model/import/importer.h"
#include "model/support/error.h"

#define BETTER_EVENTS "count instructions, cache-misses and the CPU's floating-point events"

enum {
    LINE_BYTES = 64,
    MAX_LINE_LENGTH = 4096,
    ASSUMED_ITEMS = 1 << 20,
};

typedef enum {
    INSTRUCTIONS,
    SINGLE_FLOPS,
    DOUBLE_FLOPS,
    ANY_FLOPS,
    MEMORY_READS, /**< These five count cache lines. */
    MEMORY_WRITES,
    LOAD_MISSES,
    STORE_MISSES,
    ANY_MISSES,
    TOTAL_COUNT,
} total;

/* An event adds `weight` to its total. Intel's events already count a fused multiply-add twice. */
static const struct {
    const char *pattern;
    total total;
    double weight;
} events[] = {
    {"instructions", INSTRUCTIONS, 1},
    {"inst_retired.any", INSTRUCTIONS, 1},
    {"fp_arith_inst_retired.scalar_single", SINGLE_FLOPS, 1},
    {"fp_arith_inst_retired.128b_packed_single", SINGLE_FLOPS, 4},
    {"fp_arith_inst_retired.256b_packed_single", SINGLE_FLOPS, 8},
    {"fp_arith_inst_retired.512b_packed_single", SINGLE_FLOPS, 16},
    {"fp_arith_inst_retired.scalar_double", DOUBLE_FLOPS, 1},
    {"fp_arith_inst_retired.128b_packed_double", DOUBLE_FLOPS, 2},
    {"fp_arith_inst_retired.256b_packed_double", DOUBLE_FLOPS, 4},
    {"fp_arith_inst_retired.512b_packed_double", DOUBLE_FLOPS, 8},
    {"fp_ret_sse_avx_ops.all", ANY_FLOPS, 1},
    {"fp_sp_fixed_ops_spec", SINGLE_FLOPS, 1},
    {"fp_dp_fixed_ops_spec", DOUBLE_FLOPS, 1},
    {"*cas_count_read", MEMORY_READS, 1},
    {"unc_m_cas_count.rd", MEMORY_READS, 1},
    {"data_read*", MEMORY_READS, 1},
    {"*cas_count_write", MEMORY_WRITES, 1},
    {"unc_m_cas_count.wr", MEMORY_WRITES, 1},
    {"data_write*", MEMORY_WRITES, 1},
    {"llc-load-misses", LOAD_MISSES, 1},
    {"llc-store-misses", STORE_MISSES, 1},
    {"cache-misses", ANY_MISSES, 1},
};

typedef struct {
    const char *path;
    int line;
    double totals[TOTAL_COUNT];
    double real_instructions;
    GString *missing; /**< The events of use that perf could not count. */
    rc_error *err;
} reader;

/* "cpu_core/instructions/u" and "instructions:u" are both "instructions". */
static char *bare_event(const char *event)
{
    const char *slash = strchr(event, '/'), *name = slash ? slash + 1 : event;
    return g_ascii_strdown(name, (gssize)strcspn(name, "/:"));
}

static rc_status add_event(reader *r, const char *value, const char *unit, const char *event)
{
    g_autofree char *name = bare_event(event);
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        if (!g_pattern_match_simple(events[i].pattern, name))
            continue;
        double count = 0;
        if (value[0] == '<') {
            if (!strstr(r->missing->str, name) && r->missing->len < MAX_LINE_LENGTH)
                g_string_append_printf(r->missing, "%s%s", r->missing->len ? ", " : "", name);
            break;
        }
        if (!rc_parse_local_number(value, &count) || count > 1e21)
            return RC_FAIL(r->err, RC_EINVAL, "%s:%d: %s: expected a count, got \"%.80s\"", r->path,
                           r->line, name, value);
        r->totals[events[i].total] +=
            count * events[i].weight * (strcmp(unit, "MiB") == 0 ? (1 << 20) / LINE_BYTES : 1);
        if (events[i].total >= SINGLE_FLOPS && events[i].total <= ANY_FLOPS)
            r->real_instructions += count;
        break;
    }
    return RC_OK;
}

static bool is_value(const char *field)
{
    return g_str_has_prefix(field, "<not") ||
           (g_ascii_isdigit(field[0]) && field[strspn(field, "0123456789.,")] == '\0');
}

static bool is_digits(const char *field, size_t length)
{
    return strlen(field) == length && strspn(field, "0123456789") == length;
}

/* A time, CPU or thread may lead; the event is the first name that follows a value and a unit. */
static rc_status read_separated(reader *r, const char *line, const char *separator)
{
    g_auto(GStrv) fields = g_strsplit(line, separator, -1);
    guint count = g_strv_length(fields), event = 2;
    for (guint i = 0; i < count; i++)
        g_strstrip(fields[i]);
    while (event < count &&
           !(g_ascii_isalpha(fields[event][0]) && is_value(fields[event - 2]) &&
             (fields[event - 1][0] == '\0' || g_ascii_isalpha(fields[event - 1][0])) &&
             (event + 1 == count || !g_ascii_isalpha(fields[event + 1][0]) ||
              strchr(fields[event], '/'))))
        event++;
    if (event >= count || strcmp(fields[0], "summary") == 0)
        return RC_OK;
    /* The share of the time that a counter ran always has two decimals. */
    for (guint i = event + 2; separator[0] == ',' && i + 1 < count && !strpbrk(fields[i], "."); i++)
        if (is_value(fields[i]) && strlen(fields[i]) <= 3 && is_digits(fields[i + 1], 2))
            return RC_FAIL(r->err, RC_EINVAL,
                           "%s:%d: commas both separate the fields and mark decimals, which is "
                           "ambiguous; run `perf stat -x';'`, or set LC_ALL=C",
                           r->path, r->line);
    return add_event(r, fields[event - 2], fields[event - 1], fields[event]);
}

static rc_status read_aligned(reader *r, const GRegex *pattern, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match))
        return RC_OK;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    return add_event(r, parts[1], parts[2], parts[3]);
}

static rc_status read_lines(reader *r, const char *text)
{
    /* Two spaces or more part a value from any time or CPU before it; one may group its digits. */
    g_autoptr(GRegex) aligned =
        g_regex_new("(?:^|  )(<not [a-z]+>|\\d[\\d.,'\u2019\u00a0\u202f]*(?: \\d{3})*(?:,\\d\\d)?) "
                    "+(?:(MiB|msec|ns) +)?([A-Za-z][^ ]*) *(?:[#(]|$)",
                    0, 0, NULL);
    bool separated =
        !strstr(text, "Performance counter stats") && !strstr(text, "counts unit events");
    rc_status status = RC_OK;
    for (r->line = 1; status == RC_OK && *text; r->line++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length <= MAX_LINE_LENGTH ? length : 0);
        text += length + (text[length] != '\0');
        if (line[0] == '#')
            continue;
        const char *separator = strchr(line, ';') ? ";" : strchr(line, '\t') ? "\t" : ",";
        status = separated ? read_separated(r, line, separator) : read_aligned(r, aligned, line);
    }
    return status;
}

static void count_bytes(const rc_import_job *job, const double *totals, rc_counted_kernel *kernel)
{
    bool controller = totals[MEMORY_READS] > 0, misses = totals[LOAD_MISSES] > 0;
    kernel->bytes_read = LINE_BYTES * totals[controller ? MEMORY_READS
                                             : misses   ? LOAD_MISSES
                                                        : ANY_MISSES];
    kernel->bytes_written = LINE_BYTES * (controller ? totals[MEMORY_WRITES]
                                          : misses   ? totals[STORE_MISSES]
                                                     : 0);
    kernel->working_set_bytes = fmin(kernel->bytes_read + kernel->bytes_written, 2e9);
    if (kernel->bytes_read == 0)
        RC_IMPORT_NOTE(job, "no memory traffic was counted, so none is predicted");
    else if (!controller)
        RC_IMPORT_NOTE(job, "bytes are the last cache's misses, which may leave out prefetches and "
                            "write-backs; the memory controller's events count them all");
}

rc_status rc_import_perf(const rc_import_job *job, char **yaml, rc_error *err)
{
    g_autoptr(GString) missing = g_string_new("");
    reader r = {.path = job->files[0].path, .missing = missing, .err = err};
    rc_status status = read_lines(&r, job->files[0].text);
    if (status != RC_OK)
        return status;
    const double *totals = r.totals;
    rc_counted_kernel kernel = {
        .name = "program",
        .flops = fmax(totals[SINGLE_FLOPS] + totals[DOUBLE_FLOPS], totals[ANY_FLOPS]),
        .single_precision = totals[SINGLE_FLOPS] > 9 * totals[DOUBLE_FLOPS],
        .integer_ops = fmax(0, totals[INSTRUCTIONS] - r.real_instructions),
    };
    count_bytes(job, totals, &kernel);
    double work = fmax(kernel.flops + kernel.integer_ops, kernel.bytes_read / LINE_BYTES);
    if (work == 0)
        return RC_FAIL(err, RC_EINVAL,
                       "%s:1: no event that describes work was counted%s%s; on a machine with "
                       "hardware counters, " BETTER_EVENTS,
                       r.path, missing->len ? "; perf could not count " : "", missing->str);
    if (missing->len > 0)
        RC_IMPORT_NOTE(job, "perf could not count %s", missing->str);
    if (kernel.flops == 0)
        RC_IMPORT_NOTE(job,
                       "no flops were counted, so all instructions count as integer operations");
    kernel.items = fmin(ASSUMED_ITEMS, work);
    RC_IMPORT_NOTE(job,
                   "counters cannot tell what is parallel: the whole program is taken for one "
                   "loop of %.0f independent items; remove `items` if it is serial",
                   kernel.items);
    return rc_import_counts(job, &kernel, 1, yaml, err);
}
