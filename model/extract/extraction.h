/* What passes between the library and the module that reads source code. */
#ifndef RC_EXTRACT_EXTRACTION_H
#define RC_EXTRACT_EXTRACTION_H

#include "roofcast/descriptor.h"

/** The caller releases each field with g_free(), and `arguments` with g_strfreev(). */
typedef struct {
    char *yaml;
    char *function; /**< What a harness calls, or NULL if none can call the original. */
    char *adapter;  /**< C text that defines `function`, or NULL. */
    char **arguments;
} rc_extraction;

typedef rc_status rc_extract_fn(const char *path, const rc_source_options *options,
                                rc_extraction *out, rc_error *err);

/** The module's one export. */
RC_API rc_extract_fn rc_extract;

#endif
