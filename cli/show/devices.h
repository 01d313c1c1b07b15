/* A profile's devices, as `show` and `profile` present them. */
#ifndef CLI_SHOW_DEVICES_H
#define CLI_SHOW_DEVICES_H

#include "cli/cli.h"
#include "cli/report/page.h"
#include "roofcast/profile.h"

/** One result for each of the profile's own devices. With `all`, each lists every figure. */
json_t *cli_device_results(const rc_profile *profile, bool all);

/** Prints the chief figures of each device, and its warnings. With `all`, every figure. */
void cli_print_profile(const rc_profile *profile, bool all);

/** The chief figures or all of them, in a table. */
cli_table *cli_device_table(const rc_device_summary *device, bool all);

/** The device's warnings, and its figures that are unmeasured or doubtful, as sentences. */
GPtrArray *cli_device_remarks(const rc_device_summary *device);

/** Writes a page with the rooflines, curves and figures of the profiles. */
rc_status cli_profile_page(rc_profile *const *profiles, const char *const *names, size_t count,
                           const char *path, rc_error *err);

#endif
