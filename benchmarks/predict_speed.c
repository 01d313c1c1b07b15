/* Times predictions from descriptors, at listed sizes and at ten times those, in one run.
 * Usage, from the repository's root: build/predict_speed CASES.csv... */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

#include "model/support/clock.h"
#include "model/support/statistics.h"
#include "model/workload/workload.h"
#include "roofcast/profile.h"
#include "roofcast/validate.h"

enum {
    REPEATS = 3
};

/* Parsing the descriptor, analysing it, and predicting on every device; NaN if it is refused. */
static double predict_s(const char *yaml, const rc_size *sizes, size_t count,
                        const rc_profile *profile)
{
    double start_s = rc_clock_s();
    rc_descriptor *descriptor = NULL;
    rc_workload *workload = NULL;
    rc_status status = rc_descriptor_parse(yaml, "descriptor", &descriptor, NULL);
    if (status == RC_OK)
        status = rc_workload_create(descriptor, sizes, count, &workload, NULL);
    for (size_t d = 0; status == RC_OK && d < rc_profile_device_count(profile); d++) {
        g_autoptr(rc_prediction) prediction = NULL;
        status = rc_predict(workload, profile, rc_profile_summary(profile, d)->device, NULL,
                            &prediction, NULL);
    }
    rc_workload_destroy(workload);
    rc_descriptor_destroy(descriptor);
    return status == RC_OK ? rc_clock_s() - start_s : NAN;
}

/* The application's descriptor as text, and the time that extracting it took. */
static char *extract(const char *app, double *time_s)
{
    g_autofree char *pattern = g_strdup_printf("apps/*/%s.c", app);
    rc_descriptor *descriptor = NULL;
    glob_t found;
    char *yaml = NULL;
    double start_s = rc_clock_s();
    if (glob(pattern, 0, NULL, &found) == 0 &&
        rc_descriptor_load(found.gl_pathv[0], NULL, &descriptor, NULL) == RC_OK)
        yaml = rc_descriptor_format(descriptor);
    *time_s = rc_clock_s() - start_s;
    rc_descriptor_destroy(descriptor);
    globfree(&found);
    return yaml;
}

static void report(const char *title, const GArray *samples, double scale, const char *unit)
{
    const double *values = (const double *)(const void *)samples->data;
    printf("%-34s median %6.2f, 90th percentile %6.2f, worst %6.2f %s (%u cases)\n", title,
           scale * rc_median(values, samples->len), scale * rc_quantile(values, samples->len, 0.9),
           scale * rc_quantile(values, samples->len, 1), unit, samples->len);
}

int main(int argc, char **argv)
{
    rc_error err;
    rc_profile *profile = NULL;
    rc_runs *cases = rc_runs_create();
    rc_status status = rc_profile_load("h100", &profile, &err);
    for (int i = 1; i < argc && status == RC_OK; i++)
        status = rc_runs_load_cases(cases, argv[i], &err);
    if (status != RC_OK || rc_runs_count(cases) == 0) {
        fprintf(stderr, "%s\n",
                status != RC_OK ? err.message : "Usage: predict_speed CASES.csv...");
        return 2;
    }
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) extractions = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < rc_runs_count(cases); i++) {
        const rc_run *run = rc_runs_get(cases, i);
        double extract_s = 0, usual_s = INFINITY, larger_s = INFINITY;
        g_autofree char *yaml = extract(run->app, &extract_s);
        g_autofree rc_size *larger = g_memdup2(run->sizes, run->size_count * sizeof *larger);
        if (!yaml || run->size_count == 0)
            continue;
        larger[run->size_count - 1].value *= 10;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            usual_s = fmin(usual_s, predict_s(yaml, run->sizes, run->size_count, profile));
            larger_s = fmin(larger_s, predict_s(yaml, larger, run->size_count, profile));
        }
        double ratio = larger_s / usual_s;
        g_array_append_val(times, usual_s);
        g_array_append_val(extractions, extract_s);
        if (isfinite(ratio))
            g_array_append_val(ratios, ratio);
        if (usual_s > 0.05 || (isfinite(ratio) && ratio > 1.5))
            printf("%s at %s=%g: %.1f ms, then %.1f ms\n", run->app,
                   larger[run->size_count - 1].name, run->sizes[run->size_count - 1].value,
                   1e3 * usual_s, 1e3 * larger_s);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    report("From a descriptor", times, 1e3, "ms");
    report("With the last size ten times larger", ratios, 1, "times");
    report("Extracting from source", extractions, 1e3, "ms");
    printf("Peak memory, libclang included: %ld MiB\n", usage.ru_maxrss / 1024);
    rc_runs_destroy(cases);
    rc_profile_destroy(profile);
    return 0;
}
