/* The options that the commands which make runs have in common. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "cli/command.h"
#include "roofcast/validate.h"

/* clang-format off */
/** Rows for a command's own options. */
#define CLI_RUN_OPTIONS                                                                            \
    {.name = "cases", .value = "CSV", .help = "Run the cases in its app and sizes columns"},       \
    {.name = "output", .letter = 'o', .value = "CSV", .help = "Record each run as it finishes"},   \
    {.name = "label", .value = "NAME",                                                             \
     .help = "The machine's name in records (default: its host name)"},                            \
    {.name = "tolerance", .value = "L2",                                                           \
     .help = "A port's allowed relative difference (default 2e-3)"},                               \
    {.name = "budget", .value = "SECONDS", .help = "Time spent repeating each case (default 1)"},  \
    {.name = "time-limit", .value = "SECONDS",                                                     \
     .help = "Stop a call that takes longer (default 120)"}
/* clang-format on */

/** Sets the fields that those options, --threads, --cc and --cflags stand for. */
rc_status cli_read_run_options(const cli_args *args, rc_run_options *options, rc_error *err);

/** Whether runs can be saved there again and again. A pipe is written once, last. */
bool cli_is_rewritable(const char *path);

/** Whether `roofcast profile` has saved this machine's profile. */
bool cli_has_local_profile(void);

#endif
