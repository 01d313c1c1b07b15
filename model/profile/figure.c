/* Filling in figures and curves, and interpolating along curves. */
#include "model/profile/figure.h"

#include <math.h>

#include "model/support/number.h"

/* More digits would claim a precision that a default lacks. */
enum {
    FILL_DIGITS = 4
};

void rc_figure_fill(rc_figure *figure, double value, const char *note)
{
    if (rc_figure_known(figure) || !(value > 0))
        return;
    bool exact = value == floor(value) && (value < 1e6 || fmod(value, 4096) == 0);
    figure->value = exact ? value : rc_number_round(value, FILL_DIGITS);
    if (figure->origin != RC_ORIGIN_UNMEASURED) {
        figure->origin = RC_ORIGIN_SPECIFIED;
        figure->note = note;
    }
}

void rc_curve_fill(rc_arena *arena, rc_curve *curve, const double *x, const double *y, size_t count,
                   const char *note)
{
    if (curve->count > 0 || count == 0)
        return;
    double *kept_x = RC_NEW(arena, double, count), *kept_y = RC_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        if (curve->count > 0 && round(x[i]) <= kept_x[curve->count - 1])
            continue;
        kept_x[curve->count] = round(x[i]);
        kept_y[curve->count++] = rc_number_round(y[i], FILL_DIGITS);
    }
    curve->x = kept_x;
    curve->y = kept_y;
    if (curve->origin != RC_ORIGIN_UNMEASURED) {
        curve->origin = RC_ORIGIN_SPECIFIED;
        curve->note = note;
    }
}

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
