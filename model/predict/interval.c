#include "model/predict/interval.h"

#include <math.h>

const rc_coefficient rc_interval_factors[2] = {
    [RC_PROFILED_CPU] = {.name = "interval_factor", .fallback = 1.8, .low = 1.05, .high = 10},
    [RC_PROFILED_GPU] = {.name = "interval_factor", .fallback = 1.335, .low = 1.05, .high = 10},
};

/* Specified, not fitted: no runs on unmeasured devices or of counts kernels stand behind these. */
static const double UNMEASURED_FACTOR = 1.8, COUNTS_FACTOR = 1.6;

double rc_interval_factor(const rc_profiled_device *device, bool from_counts)
{
    /* Independent errors add in quadrature, on a logarithmic scale. */
    double model = log(rc_coefficient_value(&rc_interval_factors[device->kind], device));
    double figures = rc_device_specified_share(device) * log(UNMEASURED_FACTOR);
    return exp(hypot(hypot(model, figures), from_counts ? log(COUNTS_FACTOR) : 0));
}
