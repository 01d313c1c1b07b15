/* Two profiles side by side. */
#ifndef CLI_SHOW_DIFFERENCE_H
#define CLI_SHOW_DIFFERENCE_H

#include "cli/cli.h"
#include "roofcast/profile.h"

/** Prints each pair of like devices in a table, and marks the differences beyond the noise. */
void cli_print_differences(rc_profile *const profiles[2], const char *const names[2], bool all);

/** The same, as one object for each figure of each pair. */
json_t *cli_difference_results(rc_profile *const profiles[2], bool all);

#endif
