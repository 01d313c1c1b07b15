/* Switching a test to the stand-in drivers of tests/device/stand_ins. */
#ifndef RC_TESTS_STAND_IN_H
#define RC_TESTS_STAND_IN_H

#include "tests/support/check.h"

/** Stands in for the CUDA driver, NVRTC and NVML. */
void stand_in_nvidia(void);

/** Wraps the real OpenCL driver. Skips the test if there is none. */
void stand_in_opencl(void);

/** Sets $STAND_IN_`name`: a function's or kernel's result, "crash", "hang", or a setting. */
void stand_in_order(const char *name, const char *value);

/** Sets any variable until stand_in_reset. */
void stand_in_set(const char *variable, const char *value);

/** Undoes all of the above; a cmocka teardown. */
int stand_in_reset(void **state);

/** Skips the test, with a notice, unless the device is there. */
void require_device(const char *id);

#endif
