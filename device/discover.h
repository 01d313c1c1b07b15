/* Finding devices without loading a driver into the calling process. */
#ifndef RC_DEVICE_DISCOVER_H
#define RC_DEVICE_DISCOVER_H

#include "device/backend.h"

/** How long a driver may keep silent: $ROOFCAST_DRIVER_TIMEOUT, or 30 s. */
rc_status rc_driver_time_limit(double *limit_s, rc_error *err);

/** Appends the back end's rc_device_facts, as listed by a child process.
 *  @return RC_EUNAVAILABLE, with the reason, if it has none or its driver crashes or hangs. */
rc_status rc_discover(const rc_backend *backend, GArray *facts, rc_error *err);

/** The facts of one device. @return RC_EINVAL for a malformed id, or RC_EUNAVAILABLE. */
rc_status rc_discover_device(const char *id, rc_device_facts *out, rc_error *err);

#endif
