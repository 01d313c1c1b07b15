/* Collects a sweep's regions, inputs, samples and notes. */
#include "validation/scale/sweep.h"

#include <string.h>

#include "roofcast/text.h"

static const double LONGEST_DURATION_S = 1e30;

static char *keep(rc_sweep *sweep, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return rc_arena_printf(sweep->arena, "%s", valid);
}

rc_sweep *rc_sweep_create(const char *title)
{
    rc_arena *arena = rc_arena_create();
    rc_sweep *sweep = g_new(rc_sweep, 1);
    *sweep = (rc_sweep){
        .arena = arena,
        .regions = rc_arena_array(arena, sizeof(rc_sweep_region)),
        .inputs = rc_arena_pointers(arena),
        .samples = rc_arena_array(arena, sizeof(rc_region_sample)),
        .failures = rc_arena_array(arena, sizeof(rc_failed_run)),
        .notes = rc_arena_pointers(arena),
        .region_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .input_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    sweep->scaling.title = keep(sweep, title);
    rc_sweep_region whole = {.name = "", .label = "whole run", .parent = -1};
    g_array_append_val(sweep->regions, whole);
    g_hash_table_insert(sweep->region_index, g_strdup(""), GINT_TO_POINTER(RC_WHOLE_RUN));
    return sweep;
}

void rc_sweep_destroy(rc_sweep *sweep)
{
    if (!sweep)
        return;
    g_hash_table_unref(sweep->region_index);
    g_hash_table_unref(sweep->input_index);
    g_hash_table_unref(sweep->noted);
    rc_arena_destroy(sweep->arena);
    g_free(sweep);
}

void rc_scaling_destroy(rc_scaling *scaling)
{
    rc_sweep_destroy((rc_sweep *)scaling);
}

int rc_sweep_input(rc_sweep *sweep, const char *label)
{
    gpointer index = GUINT_TO_POINTER(sweep->inputs->len);
    if (!g_hash_table_lookup_extended(sweep->input_index, label, NULL, &index)) {
        index = GUINT_TO_POINTER(sweep->inputs->len);
        g_hash_table_insert(sweep->input_index, g_strdup(label), index);
        g_ptr_array_add(sweep->inputs, keep(sweep, label));
    }
    return GPOINTER_TO_INT(index);
}

int rc_sweep_region_in(rc_sweep *sweep, int parent, const char *name, const char *label)
{
    gpointer index = NULL;
    if (g_hash_table_lookup_extended(sweep->region_index, name, NULL, &index))
        return GPOINTER_TO_INT(index);
    if (parent < 0 || rc_sweep_region_at(sweep, parent)->depth == RC_SWEEP_MAX_DEPTH)
        return -1;
    rc_sweep_region added = {keep(sweep, name), keep(sweep, label), parent,
                             rc_sweep_region_at(sweep, parent)->depth + 1};
    g_hash_table_insert(sweep->region_index, g_strdup(name), GUINT_TO_POINTER(sweep->regions->len));
    g_array_append_val(sweep->regions, added);
    return (int)sweep->regions->len - 1;
}

int rc_sweep_region_path(rc_sweep *sweep, const char *name, const char *separator)
{
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(sweep->region_index, name, NULL, &known))
        return GPOINTER_TO_INT(known);
    int region = RC_WHOLE_RUN;
    for (const char *part = name; part && region >= 0;) {
        const char *end = strstr(part, separator);
        g_autofree char *prefix = end ? g_strndup(name, (size_t)(end - name)) : g_strdup(name);
        region = rc_sweep_region_in(sweep, region, prefix, prefix + (part - name));
        part = end ? end + strlen(separator) : NULL;
    }
    return region;
}

rc_region_sample *rc_sweep_add(rc_sweep *sweep, rc_run_key run, int region, double time_s)
{
    rc_region_sample sample = {
        .run = run, .region = region, .time_s = time_s, .load_balance = NAN, .energy_j = NAN};
    g_array_append_val(sweep->samples, sample);
    return &g_array_index(sweep->samples, rc_region_sample, sweep->samples->len - 1);
}

void rc_sweep_fail(rc_sweep *sweep, rc_run_key run, const char *reason)
{
    rc_failed_run failure = {run, keep(sweep, reason)};
    g_array_append_val(sweep->failures, failure);
}

void rc_sweep_note(rc_sweep *sweep, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(sweep->noted, g_strdup(note)))
        g_ptr_array_add(sweep->notes, keep(sweep, note));
}

bool rc_is_thread_count(double value)
{
    return value >= 1 && value <= RC_SWEEP_MAX_THREADS && value == floor(value);
}

bool rc_is_duration(double value)
{
    return value >= 0 && value <= LONGEST_DURATION_S;
}

double rc_json_number(const json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (json_is_string(value))
        (void)rc_number_parse(json_string_value(value), &number);
    return number;
}
