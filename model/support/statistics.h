/* Summaries of samples. None reorders its input; each gives NaN for no samples. */
#ifndef RC_SUPPORT_STATISTICS_H
#define RC_SUPPORT_STATISTICS_H

#include <stddef.h>

/** Interpolates between samples; `fraction` is in [0, 1]. */
double rc_quantile(const double *samples, size_t count, double fraction);
double rc_median(const double *samples, size_t count);
double rc_mean(const double *samples, size_t count);

/** The interquartile range over the median; 0 where the median is 0. */
double rc_spread(const double *samples, size_t count);

#endif
