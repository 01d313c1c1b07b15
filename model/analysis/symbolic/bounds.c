/* Upper bounds in the atoms that are older than a given level. */
#include "model/analysis/symbolic/search.h"

enum {
    BOUND_STEPS = 600
};

/* At least floor(dividend / divisor), and exactly that for a dividend of 0 or more. */
static const rc_poly *rounded_down(rc_algebra *algebra, const rc_poly *dividend,
                                   const rc_poly *divisor)
{
    const rc_poly *rest = NULL, *whole = rc_poly_divide(algebra, dividend, divisor, &rest);
    int64_t part = 0, width = 0;
    if (rc_poly_is_constant(rest, &part) && rc_poly_is_constant(divisor, &width) && width > 0)
        return rc_poly_offset(algebra, whole, part / width - (part % width < 0));
    if (rc_poly_is(rest, -1))
        return rc_poly_offset(algebra, whole, -1);
    return rc_poly_apply(algebra, RC_ATOM_QUOTIENT, dividend, divisor);
}

/* The limit g - f * x >= 0, with a constant f above 1, gives the tighter x <= floor(g / f). */
static const rc_poly *at_last_step(rc_algebra *algebra, const rc_poly *poly, const rc_poly *limit,
                                   int level)
{
    const rc_atom *atom = rc_poly_last(poly);
    int64_t f = 0;
    if (!rc_poly_is_constant(rc_poly_coefficient(algebra, limit, atom), &f) || f >= -1 ||
        rc_poly_last(rc_poly_coefficient(algebra, poly, atom)) == atom)
        return NULL;
    const rc_poly *g = rc_poly_combine(algebra, limit, -f, rc_poly_atom(algebra, atom));
    if (rc_poly_level(g) >= level)
        return NULL;
    return rc_poly_substitute(algebra, poly, atom,
                              rounded_down(algebra, g, rc_poly_constant(algebra, -f)));
}

static const rc_poly *bound(rc_search *search, const rc_facts *facts, const rc_poly *poly,
                            int level);

static const rc_poly *bound_by_limit(rc_search *search, const rc_facts *facts, const rc_poly *poly,
                                     const rc_weakened *weaker, int level)
{
    rc_algebra *algebra = search->algebra;
    const rc_poly *stepped = at_last_step(algebra, poly, weaker->limit, level);
    if (stepped)
        return bound(search, facts, stepped, level);
    const rc_poly *scaled = bound(search, facts, rc_poly_scale(algebra, weaker->value, -1), level);
    if (!weaker->scale)
        return scaled;
    return rc_poly_level(weaker->scale) < level ? rounded_down(algebra, scaled, weaker->scale)
                                                : NULL;
}

static const rc_poly *bound_by_operands(rc_search *search, const rc_facts *facts,
                                        const rc_poly *poly, int slope, int level)
{
    rc_algebra *algebra = search->algebra;
    const rc_atom *atom = rc_poly_last(poly);
    if (atom->kind == RC_ATOM_POWER && slope > 0 &&
        rc_poly_last(rc_poly_coefficient(algebra, poly, atom)) != atom) {
        const rc_poly *exponent = bound(search, facts, atom->operands[0], level);
        const rc_poly *power = rc_poly_apply(algebra, RC_ATOM_POWER, exponent, NULL);
        return bound(search, facts, rc_poly_substitute(algebra, poly, atom, power), level);
    }
    if (!rc_atom_splits(atom, -slope))
        return NULL;
    const rc_poly *each[2];
    for (int i = 0; i < 2; i++)
        each[i] = bound(search, rc_facts_join(algebra, atom->cases[i], facts),
                        rc_poly_substitute(algebra, poly, atom, atom->operands[i]), level);
    return rc_poly_extreme(algebra, facts, RC_ATOM_MAX, each[0], each[1]);
}

static const rc_poly *bound(rc_search *search, const rc_facts *facts, const rc_poly *poly,
                            int level)
{
    rc_algebra *algebra = search->algebra;
    if (!poly || rc_poly_level(poly) < level)
        return poly;
    if (--search->steps < 0)
        return NULL;
    int slope = rc_search_slope(search, facts, poly);
    rc_weakened weaker[RC_MAX_LIMITS];
    int count = rc_search_weaken(search, facts, rc_poly_scale(algebra, poly, -1), -slope, weaker);
    const rc_poly *best = bound_by_operands(search, facts, poly, slope, level);
    for (int i = 0; i < count; i++) {
        const rc_poly *found = bound_by_limit(search, facts, poly, &weaker[i], level);
        if (found)
            best = best ? rc_poly_extreme(algebra, facts, RC_ATOM_MIN, best, found) : found;
    }
    return best;
}

const rc_poly *rc_upper_bound(rc_algebra *algebra, const rc_facts *facts, const rc_poly *poly,
                              int level)
{
    return bound(&(rc_search){.algebra = algebra, .steps = BOUND_STEPS}, facts, poly, level);
}
