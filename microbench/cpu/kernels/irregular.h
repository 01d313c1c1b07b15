/* Loops steered by random numbers: scattered accesses, atomic additions and branches.
 * Each takes the draws numbered from `first`, hashing them on the spot. */
#ifndef RC_MICROBENCH_IRREGULAR_H
#define RC_MICROBENCH_IRREGULAR_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/** The sum of `count` elements of a table of `length`. */
uint32_t rc_random_reads(const uint32_t *table, uint32_t length, uint32_t first, size_t count);

/** Adds 2 to `count` elements. @return How many of them were odd. */
size_t rc_random_updates(uint32_t *table, uint32_t length, uint32_t first, size_t count);

/** Add 1 to `count` elements. The real one compares and exchanges, as `omp atomic` does. */
void rc_atomic_adds_i32(_Atomic uint32_t *table, uint32_t length, uint32_t first, size_t count);
void rc_atomic_adds_f64(_Atomic double *table, uint32_t length, uint32_t first, size_t count);

/** Meets `count` branches, each taken with a chance of `percent`. @return How many were taken. */
size_t rc_random_branches(uint32_t percent, uint32_t first, size_t count);

#endif
