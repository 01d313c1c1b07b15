/* Loads vendors' libraries with dlopen. */
#include "device/loader.h"

#include <dlfcn.h>
#include <string.h>

#include "model/support/error.h"

static rc_status open_file(const rc_library *library, void **handle, rc_error *err)
{
    const char *chosen = g_getenv(library->variable);
    if (chosen && *chosen) {
        *handle = dlopen(chosen, RTLD_NOW);
        return *handle ? RC_OK
                       : RC_FAIL(err, RC_EUNAVAILABLE, "cannot load %s from %s: %s", library->what,
                                 library->variable, dlerror());
    }
    for (const char *const *file = library->files; *file && !*handle; file++)
        *handle = dlopen(*file, RTLD_NOW);
    if (*handle)
        return RC_OK;
    return RC_FAIL(err, RC_EUNAVAILABLE, "cannot load %s (%s); %s, or set %s to its path",
                   library->what, library->files[0], library->remedy, library->variable);
}

rc_status rc_library_load(const rc_library *library, void *table, rc_error *err)
{
    void *handle = NULL;
    rc_status status = open_file(library, &handle, err);
    if (status != RC_OK)
        return status;
    for (const rc_symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *address = dlsym(handle, symbol->name);
        if (!address)
            return RC_FAIL(err, RC_EUNAVAILABLE, "%s is too old: it lacks %s", library->what,
                           symbol->name);
        memcpy((char *)table + symbol->offset, &address, sizeof address);
    }
    return RC_OK;
}
