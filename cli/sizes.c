/* The -s option: sizes, lists and ranges, crossed into cases. */
#include "cli/sizes.h"

#include <math.h>
#include <string.h>

#include "cli/message.h"
#include "roofcast/text.h"

/* One name and its values. */
typedef struct {
    const char *name;
    GArray *values;
} axis;

static rc_status too_many_cases(rc_error *err)
{
    return CLI_FAIL(err, RC_EINVAL, "a sweep may have at most %d cases", CLI_MAX_CASES);
}

/* Geometric steps with both ends included: `count` points, or else tens where the range spans
 * three decades, and doubling where it is shorter. Whole ends give whole values. */
static void append_range(double low, double high, int count, GArray *values)
{
    double factor = high >= 1000 * low ? 10 : 2;
    if (count)
        factor = exp((log(high) - log(low)) / (count - 1));
    bool whole = low == floor(low) && high == floor(high);
    double previous = NAN;
    for (int step = 0; !count || step < count - 1; step++) {
        double value = low * pow(factor, step);
        if (whole)
            value = round(value);
        if (!(value < high * (1 - 1e-12)))
            break;
        if (value != previous)
            g_array_append_val(values, value);
        previous = value;
    }
    g_array_append_val(values, high);
}

static rc_status parse_range(const char *text, GArray *values, rc_error *err)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(parts[0], "..", 2);
    double low = 0, high = 0;
    if (g_strv_length(ends) != 2 || strstr(text, "...") || !rc_number_parse(ends[0], &low) ||
        !rc_number_parse(ends[1], &high) || low <= 0 || high < low)
        return CLI_FAIL(err, RC_EINVAL,
                        "expected a range LOW..HIGH with 0 < LOW <= HIGH, got \"%s\"", text);
    gint64 count = 0;
    if (parts[1] && !g_ascii_string_to_signed(parts[1], 10, 2, CLI_MAX_CASES, &count, NULL))
        return CLI_FAIL(err, RC_EINVAL,
                        "expected from 2 to %d points after the range's colon, got \"%s\"",
                        CLI_MAX_CASES, parts[1]);
    append_range(low, high, (int)count, values);
    return RC_OK;
}

static rc_status parse_item(const char *text, bool follows_comma, GArray *values, rc_error *err)
{
    if (strstr(text, ".."))
        return parse_range(text, values, err);
    if (follows_comma && text[0] == '0' && g_ascii_isdigit(text[1]))
        return CLI_FAIL(err, RC_EINVAL,
                        "commas separate the values of a list; write a million as 1000000 or 1e6");
    double value = 0;
    if (!rc_number_parse(text, &value))
        return CLI_FAIL(err, RC_EINVAL,
                        "expected a number (1e6), a list (10,20) or a range (1e3..1e9), got \"%s\"",
                        text);
    g_array_append_val(values, value);
    return RC_OK;
}

rc_status cli_values_parse(const char *text, GArray *values, rc_error *err)
{
    if (!*text)
        return parse_item(text, false, values, err);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (size_t i = 0; items[i]; i++) {
        rc_status status = parse_item(g_strstrip(items[i]), i > 0, values, err);
        if (status != RC_OK)
            return status;
        if (values->len > CLI_MAX_CASES)
            return too_many_cases(err);
    }
    return RC_OK;
}

static rc_status add_axis(const char *binding, GArray *axes, rc_error *err)
{
    g_auto(GStrv) sides = g_strsplit(binding, "=", 2);
    if (g_strv_length(sides) != 2 || !*g_strstrip(sides[0]))
        return CLI_FAIL(err, RC_EINVAL, "expected NAME=VALUE, such as n=1e6");
    const char *name = g_intern_string(sides[0]);
    for (guint i = 0; i < axes->len; i++)
        if (g_array_index(axes, axis, i).name == name)
            return CLI_FAIL(err, RC_EINVAL, "%s is given twice; for several values write %s=10,20",
                            name, name);
    axis added = {name, g_array_new(FALSE, FALSE, sizeof(double))};
    g_array_append_val(axes, added);
    return cli_values_parse(sides[1], added.values, err);
}

/* One -s may bind several names, as recorded runs list them: "n=10 m=20" or "n=10,m=20". */
static rc_status add_axes(const char *text, GArray *axes, rc_error *err)
{
    if (!*text)
        return add_axis(text, axes, err);
    g_auto(GStrv) bindings = g_regex_split_simple("(?<=\\d)[,; ]+(?=[^,; =\\d][^,; =]*=)", text,
                                                  G_REGEX_RAW, G_REGEX_MATCH_NOTEMPTY);
    rc_status status = RC_OK;
    for (size_t i = 0; bindings[i] && status == RC_OK; i++)
        status = add_axis(bindings[i], axes, err);
    return status;
}

static rc_status cross(const GArray *axes, cli_sweep *out, rc_error *err)
{
    size_t case_count = 1;
    for (guint i = 0; i < axes->len; i++) {
        case_count *= g_array_index(axes, axis, i).values->len;
        if (case_count > CLI_MAX_CASES)
            return too_many_cases(err);
    }
    rc_size *sizes = g_new0(rc_size, case_count * axes->len + 1);
    for (size_t index = 0; index < case_count; index++) {
        size_t rest = index;
        for (guint i = axes->len; i-- > 0;) {
            const axis *a = &g_array_index(axes, axis, i);
            double value = g_array_index(a->values, double, rest % a->values->len);
            sizes[index * axes->len + i] = (rc_size){a->name, value};
            rest /= a->values->len;
        }
    }
    *out = (cli_sweep){.case_count = case_count, .size_count = axes->len, .sizes = sizes};
    return RC_OK;
}

static void clear_axis(void *cleared)
{
    g_array_unref(((axis *)cleared)->values);
}

rc_status cli_sweep_parse(const char *const *bindings, cli_sweep *out, rc_error *err)
{
    g_autoptr(GArray) axes = g_array_new(FALSE, FALSE, sizeof(axis));
    g_array_set_clear_func(axes, clear_axis);
    for (; *bindings; bindings++)
        if (add_axes(*bindings, axes, err) != RC_OK)
            return CLI_FAIL(err, RC_EINVAL, "-s %.200s: %s", *bindings, err->message);
    return cross(axes, out, err);
}

void cli_sweep_clear(cli_sweep *sweep)
{
    g_free(sweep->sizes);
    *sweep = (cli_sweep){0};
}

const rc_size *cli_sweep_case(const cli_sweep *sweep, size_t index)
{
    return sweep->sizes + index * sweep->size_count;
}

char *cli_sizes_text(const rc_size *sizes, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s=%.15g", i ? " " : "", sizes[i].name, sizes[i].value);
    return g_string_free(text, FALSE);
}
