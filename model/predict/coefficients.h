/* The few numbers that combine a model's limits, which calibration may refit for a device. */
#ifndef RC_PREDICT_COEFFICIENTS_H
#define RC_PREDICT_COEFFICIENTS_H

#include "model/profile/profile.h"

typedef struct {
    const char *name; /**< Its key among a device's `coefficients`. */
    double fallback;
    double low, high; /**< The range in which it makes physical sense; always positive. */
} rc_coefficient;

/** The device's own value, kept within the range, or else the default. */
static inline double rc_coefficient_value(const rc_coefficient *coefficient,
                                          const rc_profiled_device *device)
{
    double value = rc_device_coefficient(device, coefficient->name, coefficient->fallback);
    return CLAMP(value, coefficient->low, coefficient->high);
}

#endif
