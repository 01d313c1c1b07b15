/* The manual page and shell completion, both drawn from the table of commands. */
#ifndef CLI_INSTALL_INSTALL_H
#define CLI_INSTALL_INSTALL_H

#include "cli/command.h"

/** Prints roofcast(1) as roff. `commands` end with NULL. */
void cli_print_manual(const cli_command *const *commands);

/** Prints, one to a line, what the last of `words` could become. They follow "roofcast". */
void cli_print_completions(const cli_command *const *commands, int count, char **words);

#endif
