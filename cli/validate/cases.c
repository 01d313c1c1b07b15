/* Which cases `roofcast validate` takes of each input. */
#include "cli/validate/validation.h"

static bool has_size(const rc_descriptor *descriptor, const char *name)
{
    for (size_t i = 0; i < rc_descriptor_size_count(descriptor); i++)
        if (g_str_equal(rc_descriptor_size_name(descriptor, i), name))
            return true;
    return false;
}

/* A size that no input has is given to each, so that it is reported as misspelt. */
static bool is_for(const GPtrArray *descriptors, guint input, const char *name)
{
    bool known = false;
    for (guint i = 0; i < descriptors->len; i++)
        known |= has_size(descriptors->pdata[i], name);
    return !known || has_size(descriptors->pdata[input], name);
}

static bool agrees(const rc_run *run, const rc_size *wanted, size_t count)
{
    for (size_t w = 0; w < count; w++) {
        bool found = false;
        for (size_t i = 0; i < run->size_count; i++)
            found |= g_str_equal(run->sizes[i].name, wanted[w].name) &&
                     run->sizes[i].value == wanted[w].value;
        if (!found)
            return false;
    }
    return true;
}

bool cli_run_is_wanted(const cli_args *args, const rc_descriptor *descriptor, const rc_run *run)
{
    if (g_ascii_strcasecmp(run->app, rc_descriptor_name(descriptor)) != 0)
        return false;
    for (size_t c = 0; c < args->sizes.case_count; c++)
        if (agrees(run, cli_sweep_case(&args->sizes, c), args->sizes.size_count))
            return true;
    return false;
}

static void add_listed(GArray *cases, const cli_args *args, const rc_descriptor *descriptor,
                       const rc_runs *listed)
{
    const rc_run *run;
    for (size_t i = 0; (run = rc_runs_get(listed, i)); i++) {
        rc_case one = {run->sizes, run->size_count};
        if (cli_run_is_wanted(args, descriptor, run))
            g_array_append_val(cases, one);
    }
}

GArray *cli_cases_for(const cli_args *args, const GPtrArray *descriptors, guint input,
                      const rc_runs *listed, GPtrArray *storage)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(rc_case));
    if (listed) {
        add_listed(cases, args, descriptors->pdata[input], listed);
        return cases;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t c = 0; c < args->sizes.case_count; c++) {
        rc_size *sizes = g_new(rc_size, args->sizes.size_count + 1);
        rc_case one = {.sizes = sizes};
        g_ptr_array_add(storage, sizes);
        for (size_t i = 0; i < args->sizes.size_count; i++) {
            rc_size size = cli_sweep_case(&args->sizes, c)[i];
            if (is_for(descriptors, input, size.name))
                sizes[one.size_count++] = size;
        }
        if (g_hash_table_add(seen, cli_sizes_text(sizes, one.size_count)))
            g_array_append_val(cases, one);
    }
    return cases;
}

static bool was_compared(const cli_validation *validation, const char *app)
{
    for (guint i = 0; i < validation->comparisons->len; i++)
        if (g_ascii_strcasecmp(cli_comparison_at(validation, i)->run->app, app) == 0)
            return true;
    return false;
}

static bool is_input(const GPtrArray *descriptors, const char *app)
{
    for (guint i = 0; i < descriptors->len; i++)
        if (g_ascii_strcasecmp(rc_descriptor_name(descriptors->pdata[i]), app) == 0)
            return true;
    return false;
}

void cli_validation_note_unmatched(cli_validation *validation, const GPtrArray *descriptors,
                                   const rc_runs *listed)
{
    const char *input = NULL, *other = NULL;
    size_t inputs = 0, others = 0;
    for (guint i = 0; i < descriptors->len; i++) {
        const char *name = rc_descriptor_name(descriptors->pdata[i]);
        if (!was_compared(validation, name) && inputs++ == 0)
            input = name;
    }
    const rc_run *run;
    for (size_t i = 0; (run = rc_runs_get(listed, i)); i++)
        if (!is_input(descriptors, run->app) && others++ == 0)
            other = run->app;
    if (inputs)
        cli_validation_note(validation, "no case in the file matches %zu of the inputs, such as %s",
                            inputs, input);
    if (others)
        cli_validation_note(
            validation,
            "the file's entries for other applications, such as \"%s\", are left out: %zu in all",
            other, others);
}
