/* Filling in an rc_error. */
#ifndef RC_SUPPORT_ERROR_H
#define RC_SUPPORT_ERROR_H

#include <glib.h>

#include "roofcast/status.h"

/** Writes the message if `err` is not NULL. The arguments may include `err->message` itself. */
void rc_error_set(rc_error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Sets the message and yields `status`. A macro, so that static analysis sees the status. */
#define RC_FAIL(err, status, ...) (rc_error_set((err), __VA_ARGS__), (status))

#endif
