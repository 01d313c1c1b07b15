/* The text of --help. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#define CLI_PURPOSE "predict a C function's time on CPUs and GPUs before porting it"

#define CLI_EXIT_STATUSES                                                                          \
    "0 done, 1 a requested check failed, 2 bad usage or input, 3 device unavailable"

/** Lists `commands`, which end with NULL. */
void cli_help_overview(const cli_command *const *commands);

void cli_help_command(const cli_command *command);

/** Such as "-o, --output FILE"; release it with g_free(). */
char *cli_option_form(const cli_option *option);

#endif
