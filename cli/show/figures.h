/* Choosing, naming and printing the figures of a device. */
#ifndef CLI_SHOW_FIGURES_H
#define CLI_SHOW_FIGURES_H

#include <glib.h>

#include "cli/output/units.h"
#include "roofcast/profile.h"

typedef struct {
    const char *label;
    const rc_profile_entry *entry;
} cli_figure;

/** Of cli_figure: the chief figures under plain labels, or with `all` each under its key. */
GArray *cli_figures(const rc_device_summary *device, bool all);

/** The first entry of that name, or NULL. */
const rc_profile_entry *cli_find_entry(const rc_device_summary *device, const char *name);

cli_quantity cli_entry_value(const rc_profile_entry *entry);

/** "measured", "specified" or "unmeasured". */
const char *cli_entry_origin(const rc_profile_entry *entry);

#endif
