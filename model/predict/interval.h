/* 90% prediction intervals, from the spread of cross-validated residuals. */
#ifndef RC_PREDICT_INTERVAL_H
#define RC_PREDICT_INTERVAL_H

#include "model/predict/coefficients.h"

/** The factor by which 90% of measured times lie above or below the predicted, by kind of device.
 *  Calibration stores a device's own. */
extern const rc_coefficient rc_interval_factors[2];

/** That factor, widened as far as the device's figures are specified rather than measured, and for
 *  a kernel known only by its counts. */
double rc_interval_factor(const rc_profiled_device *device, bool from_counts);

#endif
