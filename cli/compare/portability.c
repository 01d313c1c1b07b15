/* Performance portability, as Pennycook, Sewall and Lee define it (2016): the harmonic mean of an
 * application's efficiency over a stated set of platforms, and zero if it fails on one. */
#include <math.h>

#include "cli/compare/survey.h"

void cli_portability_destroy(gpointer portability)
{
    cli_portability *p = portability;
    g_ptr_array_unref(p->platforms);
    g_ptr_array_unref(p->fastest);
    g_free(p);
}

/* The names are interned, so equal ones are the same pointer. */
static GPtrArray *platforms_of(const GPtrArray *entries)
{
    GPtrArray *platforms = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const cli_entry *entry = entries->pdata[i];
        if (!g_ptr_array_find(platforms, entry->platform, NULL))
            g_ptr_array_add(platforms, (gpointer)entry->platform);
    }
    return platforms;
}

static rc_status stated_platforms(const cli_survey *survey, GPtrArray *stated, rc_error *err)
{
    g_autoptr(GPtrArray) known = platforms_of(survey->entries);
    for (const char *const *name = survey->platforms; name && *name; name++) {
        const char *platform = g_intern_string(*name);
        if (!g_ptr_array_find(known, platform, NULL)) {
            g_ptr_array_add(known, NULL);
            g_autofree char *names = g_strjoinv(", ", (char **)known->pdata);
            return CLI_FAIL(err, RC_EINVAL, "--platform: no run is on \"%s\"; the platforms are %s",
                            platform, names);
        }
        if (!g_ptr_array_find(stated, platform, NULL))
            g_ptr_array_add(stated, (gpointer)platform);
    }
    return RC_OK;
}

/* CLI_INTERFACE_COUNT stands for any interface. */
static cli_entry *fastest_on(const cli_problem *problem, const char *platform,
                             cli_interface interface)
{
    cli_entry *fastest = NULL;
    for (guint i = 0; i < problem->entries->len; i++) {
        cli_entry *entry = problem->entries->pdata[i];
        if (entry->platform == platform && !isnan(entry->time_s) &&
            (interface == CLI_INTERFACE_COUNT || entry->interface == interface) &&
            (!fastest || entry->time_s < fastest->time_s))
            fastest = entry;
    }
    return fastest;
}

static cli_portability *rate(const cli_problem *problem, GPtrArray *platforms,
                             cli_interface interface)
{
    bool any = interface == CLI_INTERFACE_COUNT;
    cli_portability *p = g_new(cli_portability, 1);
    *p = (cli_portability){.problem = problem,
                           .interface = any ? "best of each" : cli_interfaces[interface].title,
                           .key = any ? "best" : cli_interfaces[interface].key,
                           .platforms = g_ptr_array_ref(platforms),
                           .fastest = g_ptr_array_new()};
    double application_sum = 0, roofline_sum = 0;
    for (guint i = 0; i < platforms->len; i++) {
        cli_entry *entry = fastest_on(problem, platforms->pdata[i], interface);
        g_ptr_array_add(p->fastest, entry);
        if (!entry)
            continue;
        p->ran_count++;
        application_sum += 1 / entry->application_efficiency;
        roofline_sum += 1 / entry->roofline_efficiency;
    }
    p->application_where_run = p->ran_count ? p->ran_count / application_sum : NAN;
    p->roofline_where_run = p->ran_count ? p->ran_count / roofline_sum : NAN;
    p->application = p->ran_count == platforms->len ? p->application_where_run : 0;
    p->roofline = p->ran_count == platforms->len ? p->roofline_where_run : 0;
    return p;
}

rc_status cli_survey_rate_portability(cli_survey *survey, rc_error *err)
{
    g_autoptr(GPtrArray) stated = g_ptr_array_new();
    rc_status status = stated_platforms(survey, stated, err);
    bool used[CLI_INTERFACE_COUNT + 1] = {[CLI_INTERFACE_COUNT] = true};
    for (guint i = 0; i < survey->entries->len; i++)
        used[((const cli_entry *)survey->entries->pdata[i])->interface] = true;
    for (guint p = 0; status == RC_OK && p < survey->problems->len; p++) {
        const cli_problem *problem = survey->problems->pdata[p];
        g_autoptr(GPtrArray) platforms =
            stated->len ? g_ptr_array_ref(stated) : platforms_of(problem->entries);
        for (cli_interface i = 0; i <= CLI_INTERFACE_COUNT; i++)
            if (used[i])
                g_ptr_array_add(survey->portability, rate(problem, platforms, i));
    }
    return status;
}
