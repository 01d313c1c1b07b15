/* Loading a vendor's library at run time into a table of function pointers. */
#ifndef RC_DEVICE_LOADER_H
#define RC_DEVICE_LOADER_H

#include <stddef.h>

#include "roofcast/status.h"

typedef struct {
    const char *name;
    size_t offset; /**< Of its pointer in the table. */
} rc_symbol;

/** For a table whose member is named like the function. */
#define RC_SYMBOL(table, function) {#function, offsetof(table, function)}

typedef struct {
    const char *what;         /**< Such as "the CUDA driver". */
    const char *variable;     /**< The environment variable that names the file instead. */
    const char *const *files; /**< Tried in order; ended by NULL. */
    const char *remedy;
    const rc_symbol *symbols; /**< Ended by a NULL name. */
} rc_library;

/** Fills `table`. The library stays loaded for good, since drivers do not survive unloading.
 *  @return RC_EUNAVAILABLE if it is missing or lacks a symbol. */
rc_status rc_library_load(const rc_library *library, void *table, rc_error *err);

#endif
