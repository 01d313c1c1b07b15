/* Everything that a command's file needs from the rest of cli/. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/results.h"
#include "cli/output/table.h"
#include "cli/output/units.h"

#endif
