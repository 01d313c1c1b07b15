/* Scalar loops that each saturate one part of a core's pipeline. All return a sum to check. */
#ifndef RC_MICROBENCH_PIPELINE_H
#define RC_MICROBENCH_PIPELINE_H

#include <stddef.h>

enum {
    RC_PIPELINE_LENGTH = 1024, /**< The doubles of an array, which fits in any L1 cache. */
    RC_ISSUES_PER_PAIR = 6,    /**< Instructions for every two elements: see rc_issue_mixed. */
};

/** Two loads, one real addition and three integer operations for every two elements, so that no one
 *  kind of port is the limit. @return The sum of every other element, over all passes. */
double rc_issue_mixed(const double *array, size_t passes);

/** Loads each element. @return The sum of every sixteenth, over all passes. */
double rc_load_scalars(const double *array, size_t passes);

/** Stores the pass's number, from 1, in each element. @return The last element. */
double rc_store_scalars(double *array, size_t passes);

/** Adds 1 to `*cell` through memory, `steps` times. Reals are used because some cores rename
 *  integer stores, at no cost. @return The cell. */
double rc_forward_stores(double *cell, size_t steps);

/** The same additions in a register. */
double rc_add_in_register(double start, size_t steps);

/** A chain of multiplications by -1. */
double rc_multiply_in_register(double start, size_t steps);

/** Sets `out[i]` to the dot product of the i-th `length` elements of `a` and `b`: chains that only
 *  the core's window of instructions can overlap. @return The last product. */
double rc_short_dots(const double *a, const double *b, double *out, size_t length, size_t passes);

/** Sums `rows` elements that lie `stride` apart, in each of `passes` passes. */
double rc_walk_column(const double *column, size_t rows, size_t stride, size_t passes);

#endif
