/* Interpolation along curves. */
#include "model/profile/figure.h"

#include <math.h>

static double between(double x0, double y0, double x1, double y1, double x)
{
    double share = x0 > 0 ? log(x / x0) / log(x1 / x0) : (x - x0) / (x1 - x0);
    return x0 > 0 && y0 > 0 && y1 > 0 ? y0 * pow(y1 / y0, share) : y0 + (y1 - y0) * share;
}

double rc_curve_at(const rc_curve *curve, double x)
{
    if (curve->count == 0)
        return NAN;
    size_t above = 0;
    while (above < curve->count && curve->x[above] <= x)
        above++;
    if (above == 0)
        return curve->y[0];
    if (above == curve->count)
        return curve->y[above - 1];
    return between(curve->x[above - 1], curve->y[above - 1], curve->x[above], curve->y[above], x);
}

double rc_family_at(const rc_family *family, double threads, double x)
{
    if (family->count == 0)
        return NAN;
    size_t above = 0;
    while (above < family->count && family->curves[above].threads <= threads)
        above++;
    if (above == 0 || above == family->count)
        return rc_curve_at(&family->curves[above == 0 ? 0 : above - 1], x);
    const rc_curve *low = &family->curves[above - 1], *high = &family->curves[above];
    return between(low->threads, rc_curve_at(low, x), high->threads, rc_curve_at(high, x), threads);
}
