/* The numbers and curves of a profile, each with where it came from. */
#ifndef RC_PROFILE_FIGURE_H
#define RC_PROFILE_FIGURE_H

#include <stdbool.h>
#include <stddef.h>

#include "model/support/arena.h"
#include "roofcast/profile.h"

/** In base units. In a loaded profile, `value` is usable unless the member is said to be optional:
 *  what was not measured holds a default. An optional figure without a value holds NaN. */
typedef struct {
    double value;
    double spread; /**< Interquartile range over the median of the repeats; 0 if unknown. */
    rc_origin origin;
    const char *note; /**< Why it is unmeasured, how it was specified, or why it is doubtful. */
} rc_figure;

/** Points in order of increasing `x`. Only an optional curve can be empty in a loaded profile. */
typedef struct {
    size_t count;
    const double *x, *y;
    const double *spread; /**< NULL if unknown. */
    rc_origin origin;
    const char *note;
    const char *const *doubts; /**< Only while fitting: each point's own note. */
    int threads;               /**< Within a family; else 0. */
} rc_curve;

/** One curve for each of several thread counts, in increasing order. None of them is empty. */
typedef struct {
    size_t count;
    const rc_curve *curves;
    const char *unmeasured; /**< NULL, or why the test failed; any curves are then defaults. */
} rc_family;

static inline bool rc_figure_known(const rc_figure *figure)
{
    return figure->value > 0;
}

static inline double rc_figure_or(const rc_figure *figure, double fallback)
{
    return rc_figure_known(figure) ? figure->value : fallback;
}

/** Gives a figure or curve that has no value a specified one, and leaves others alone.
 *  One that is unmeasured stays so, with its reason. */
void rc_figure_fill(rc_figure *figure, double value, const char *note);
void rc_curve_fill(rc_arena *arena, rc_curve *curve, const double *x, const double *y, size_t count,
                   const char *note);

/** Interpolates on logarithmic axes, or linear ones next to a zero, and holds the end values
 *  beyond the ends. NaN for an empty curve. */
double rc_curve_at(const rc_curve *curve, double x);

/** Interpolates likewise between thread counts as well. */
double rc_family_at(const rc_family *family, double threads, double x);

#endif
