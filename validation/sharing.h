/* Keeps host and device in step while they share kernels: each side gets the slices that it is
 * about to touch, and only those parts of them that the other side has changed. */
#ifndef RC_VALIDATION_SHARING_H
#define RC_VALIDATION_SHARING_H

#include "device/codegen/usage.h"
#include "model/analysis/split.h"

typedef struct rc_sharing rc_sharing;

/** Copies elements `first` up to `end`. */
typedef void (*rc_sharing_copy)(void *context, const rc_variable *array, int64_t first, int64_t end,
                                bool to_device);

/** Borrows `binding` and `usage`. */
rc_sharing *rc_sharing_create(const rc_binding *binding, const rc_usage *usage, double gpu_share,
                              rc_sharing_copy copy, void *context);
void rc_sharing_destroy(rc_sharing *sharing);

/** Begins a call, in which neither side has changed anything yet. */
void rc_sharing_begin(rc_sharing *sharing);

/** Stands for a copy of the whole array in the plain port. */
void rc_sharing_move(rc_sharing *sharing, const rc_variable *array, bool to_device);

/** Divides a launch and fetches what the CPU's part needs. Returns the GPU's trips.
 *  @param scalars Pairs of a variable's id and its value. */
int64_t rc_sharing_divide(rc_sharing *sharing, int kernel, int64_t trips, const double *scalars,
                          size_t pair_count);

/** Sends what the GPU's part needs. The CPU's part may be running. */
void rc_sharing_send(rc_sharing *sharing);

/** Fetches results that no later launch changes. The CPU's part may be running. */
void rc_sharing_collect(rc_sharing *sharing);

/** A kernel that had to run on one side so far, or NULL. */
const rc_split *rc_sharing_obstructed(const rc_sharing *sharing);

#endif
