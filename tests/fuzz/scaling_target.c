/* What the fuzzer of recorded sweeps does with one input. */
#include <math.h>

#include "roofcast/scale.h"
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

static void fit_laws(const rc_scaling *scaling)
{
    g_autofree double *threads = g_new(double, scaling->thread_count);
    g_autofree double *time_s = g_new(double, scaling->thread_count);
    for (size_t i = 0; i < scaling->thread_count; i++) {
        threads[i] = scaling->threads[i];
        time_s[i] = scaling->regions[0].cells[i].time_s;
        if (time_s[i] < 0 || isinf(time_s[i]))
            g_error("the whole run took %g s", time_s[i]);
    }
    rc_laws *laws = rc_laws_fit(RC_LAWS_OF_THREADS, threads, time_s, scaling->thread_count);
    double interval_s[2];
    rc_laws_predict(laws, 64, interval_s);
    rc_laws_destroy(laws);
}

bool fuzz_scaling(const char *text)
{
    rc_scaling *scaling = NULL;
    rc_error err;
    if (rc_scaling_load(scratch_file("sweep", text), NULL, &scaling, &err) != RC_OK)
        return false;
    fit_laws(scaling);
    rc_text_free(rc_scaling_to_extrap(scaling));
    rc_scaling_destroy(scaling);
    return true;
}
