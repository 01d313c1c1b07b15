/* Arrays that own the library's objects, and release them with g_ptr_array_unref(). */
#ifndef CLI_LISTS_H
#define CLI_LISTS_H

#include "cli/command.h"

GPtrArray *cli_descriptor_list(void);
GPtrArray *cli_profile_list(void);

/** Adds a descriptor for each of the command's inputs, stopping at the first that fails. */
rc_status cli_inputs_load(const cli_args *args, GPtrArray *descriptors, rc_error *err);

#endif
