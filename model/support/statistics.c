/* Summaries of samples. */
#include "model/support/statistics.h"

#include <glib.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

double rc_quantile(const double *samples, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    gsl_sort(sorted, 1, count);
    return gsl_stats_quantile_from_sorted_data(sorted, 1, count, fraction);
}

double rc_median(const double *samples, size_t count)
{
    return rc_quantile(samples, count, 0.5);
}

double rc_mean(const double *samples, size_t count)
{
    return count > 0 ? gsl_stats_mean(samples, 1, count) : NAN;
}

double rc_spread(const double *samples, size_t count)
{
    double median = rc_median(samples, count);
    double range = rc_quantile(samples, count, 0.75) - rc_quantile(samples, count, 0.25);
    return median == 0 ? 0 : range / fabs(median);
}
