/* A client of the installed library: chooses the fastest device for one size, at run time. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <roofcast/predict.h>
#include <roofcast/profile.h>

static rc_status print_fastest(const rc_workload *workload, const rc_profile *profile,
                               rc_error *err)
{
    const char *fastest = "no device";
    double least_s = INFINITY;
    for (size_t i = 0; i < rc_profile_device_count(profile); i++) {
        const char *device = rc_profile_summary(profile, i)->device;
        rc_prediction *prediction = NULL;
        rc_status status = rc_predict(workload, profile, device, NULL, &prediction, err);
        if (status != RC_OK)
            return status;
        if (prediction->fits && prediction->total_s < least_s) {
            least_s = prediction->total_s;
            fastest = device;
        }
        rc_prediction_destroy(prediction);
    }
    printf("It runs best on %s, in %g s.\n", fastest, least_s);
    return RC_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: pick_device INPUT MACHINE N\n", stderr);
        return 2;
    }
    rc_error err;
    rc_descriptor *descriptor = NULL;
    rc_profile *profile = NULL;
    rc_workload *workload = NULL;
    rc_size size = {"n", strtod(argv[3], NULL)};

    rc_status status = rc_descriptor_load(argv[1], NULL, &descriptor, &err);
    if (status == RC_OK)
        status = rc_profile_load(argv[2], &profile, &err);
    if (status == RC_OK)
        status = rc_workload_create(descriptor, &size, 1, &workload, &err);
    if (status == RC_OK)
        status = print_fastest(workload, profile, &err);
    if (status != RC_OK)
        fprintf(stderr, "%s\n", err.message);

    rc_workload_destroy(workload);
    rc_profile_destroy(profile);
    rc_descriptor_destroy(descriptor);
    return status != RC_OK;
}
