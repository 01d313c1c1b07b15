/* What the fuzzers of the models do with one descriptor, profile or file to import. */
#include <math.h>
#include <string.h>

#include "model/profile/profile.h"
#include "roofcast/advise.h"
#include "roofcast/import.h"
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

/* Streams, gathers, functions, atomics and a serial loop, to reach most of a profile's figures. */
static const char APPLICATION[] =
    "parameters: ['int n', 'double x[n]', 'float y[n]', 'int key[n] = uniform(0, n)']\n"
    "locals: [int i, double sum]\n"
    "steps:\n"
    "- {kernel: stream, for: i = 0; i < n; i++, do: ['y[i] = 2 * x[i] + 1']}\n"
    "- kernel: gather\n"
    "  for: i = 0; i < n; i++\n"
    "  reduce: {sum: sum}\n"
    "  do: ['sum += exp(x[key[i]]) / 3', 'atomic y[key[i]] += 1']\n"
    "- {for: i = 1; i < n; i++, do: ['x[i] += x[i - 1]']}\n";

static void expect_time(double time_s, const char *what)
{
    if (!(time_s >= 0 && isfinite(time_s)))
        g_error("%s is %g", what, time_s);
}

static void predict_everywhere(const rc_workload *workload, const rc_profile *profile)
{
    for (size_t i = 0; i < rc_profile_device_count(profile); i++) {
        rc_prediction *prediction = NULL;
        rc_error err;
        if (rc_predict(workload, profile, rc_profile_summary(profile, i)->device, NULL, &prediction,
                       &err) != RC_OK)
            continue;
        if (prediction->fits) {
            expect_time(prediction->compute_s, "compute_s");
            expect_time(prediction->total_s, "total_s");
            expect_time(prediction->floor_s, "floor_s");
        }
        rc_prediction_destroy(prediction);
    }
}

static void advise(const rc_descriptor *descriptor, double size, const rc_profile *profile,
                   bool brief)
{
    size_t count = 0;
    g_autofree rc_size *sizes = fuzz_sizes(descriptor, size, &count);
    rc_advice *advice = NULL;
    rc_error err;
    if (rc_advise(descriptor, sizes, count, profile, &(rc_advise_options){.brief = brief}, &advice,
                  &err) == RC_OK)
        expect_time(advice->best->time_s, "the best plan's time");
    rc_advice_destroy(advice);
}

static const rc_profile *reference_profile(void)
{
    static rc_profile *profile;
    rc_error err;
    if (!profile && rc_profile_load("h100", &profile, &err) != RC_OK)
        g_error("%s", err.message);
    return profile;
}

static rc_workload *analyse(const rc_descriptor *descriptor, double size)
{
    size_t count = 0;
    g_autofree rc_size *sizes = fuzz_sizes(descriptor, size, &count);
    rc_workload *workload = NULL;
    rc_error err;
    rc_workload_create(descriptor, sizes, count, &workload, &err);
    return workload;
}

/* The text's length picks the size and the slower stages, so that each input stays quick. */
bool fuzz_prediction(const char *text)
{
    static const double sizes[] = {0, 1, 7, 64, 3000, 2147483647, 1e15};
    rc_descriptor *descriptor = fuzz_parse_descriptor(text);
    if (!descriptor)
        return false;
    size_t length = strlen(text);
    double size = sizes[length % G_N_ELEMENTS(sizes)];
    rc_workload *workload = analyse(descriptor, size);
    if (workload)
        predict_everywhere(workload, reference_profile());
    if (workload && length % 4 == 0)
        advise(descriptor, size, reference_profile(), length % 64 != 0);
    rc_workload_destroy(workload);
    rc_descriptor_destroy(descriptor);
    return true;
}

static void use_profile(const rc_profile *profile, bool with_advice)
{
    static rc_descriptor *application;
    static rc_workload *small, *large;
    rc_error err;
    if (!application) {
        if (rc_descriptor_parse(APPLICATION, "application", &application, &err) != RC_OK)
            g_error("%s", err.message);
        small = analyse(application, 100);
        large = analyse(application, 5e7);
    }
    predict_everywhere(small, profile);
    predict_everywhere(large, profile);
    if (with_advice)
        advise(application, 100, profile, true);
}

static bool try_profile(const char *text, rc_error *err)
{
    g_autoptr(rc_profile) profile = NULL;
    if (rc_profile_parse("fuzz.yaml", text, &profile, err) != RC_OK)
        return false;
    use_profile(profile, strlen(text) % 4 == 0);
    g_autofree char *saved = rc_profile_to_yaml(profile);
    g_autoptr(rc_profile) again = NULL;
    if (rc_profile_parse("saved.yaml", saved, &again, err) != RC_OK)
        g_error("%s in\n%s", err->message, saved);
    return true;
}

bool fuzz_profile(const char *text)
{
    rc_error err;
    bool may_name_a_file = strchr(text, '\\') || (strstr(text, "like") && strchr(text, '/'));
    return !may_name_a_file && try_profile(text, &err);
}

bool fuzz_import(const char *text)
{
    const char *path = scratch_file("imported.txt", text);
    rc_import *import = NULL;
    rc_error err;
    if (rc_import_files(&path, 1, NULL, &import, &err) != RC_OK)
        return false;
    if (g_str_equal(import->kind, "descriptor"))
        fuzz_prediction(import->yaml);
    else if (!try_profile(import->yaml, &err))
        g_error("%s in\n%s", err.message, import->yaml);
    rc_import_destroy(import);
    return true;
}
