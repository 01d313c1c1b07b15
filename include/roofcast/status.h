/** @file Status codes and error messages, shared by the whole API. */
#ifndef ROOFCAST_STATUS_H
#define ROOFCAST_STATUS_H

#ifdef __cplusplus
#define RC_API extern "C" __attribute__((visibility("default")))
#else
#define RC_API __attribute__((visibility("default")))
#endif

typedef enum {
    RC_OK = 0,
    RC_EINVAL,       /**< Bad input or arguments, or code that cannot be analysed. */
    RC_EIO,          /**< A file could not be read or written. */
    RC_ENOMEM,       /**< The data does not fit in the host or the device. */
    RC_EUNAVAILABLE, /**< A device or an optional component is missing. */
    RC_EFAILED,      /**< A run crashed, ran out of time or gave a wrong result. */
} rc_status;

/** Filled by a failing call with where, what, and what was expected. Callers may pass NULL. */
typedef struct {
    char message[4096];
} rc_error;

/** Receives progress of a long call: `fraction` is in [0, 1] and `stage` is borrowed. */
typedef void (*rc_progress_fn)(double fraction, const char *stage, void *context);

/** The library's version, such as "0.1.0". */
RC_API const char *rc_version(void);

/** Releases text that the library returned through a `char **`. Accepts NULL. */
RC_API void rc_text_free(char *text);

#endif
