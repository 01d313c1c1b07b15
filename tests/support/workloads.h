/* Workloads and predictions for tests. All stay valid until the test program exits. */
#ifndef RC_TESTS_WORKLOADS_H
#define RC_TESTS_WORKLOADS_H

#include "model/profile/profile.h"
#include "model/workload/workload.h"

/** Analyses a descriptor's YAML at `sizes`, written "n=100 m=5", or fails the test. */
const rc_workload *workload_from(const char *yaml, const char *sizes);

/** Likewise for a source file or a descriptor file. */
const rc_workload *workload_load(const char *path, const char *sizes);

/** Likewise for the application of that name under apps/. */
const rc_workload *workload_of_app(const char *app, const char *sizes);

/** The message with which the analysis refuses it, or fails the test. */
const char *workload_refusal(const char *yaml, const char *sizes);

/** A copy of a shipped profile, which the test may change. */
rc_profile *profile_named(const char *name);

const rc_prediction *prediction_of(const rc_workload *workload, const rc_profile *profile,
                                   const char *device);

#endif
