/* The sweep that `roofcast scale`'s command line asks for. */
#ifndef CLI_SCALE_PLAN_H
#define CLI_SCALE_PLAN_H

#include "cli/scale/study.h"

/** Whether the operands are one source file or descriptor, rather than a command. */
bool cli_plan_is_function(const cli_args *args);

/** Runs the sweep: of `function`, or of the operands where that is NULL. */
rc_status cli_plan_measure(const cli_args *args, const rc_descriptor *function, rc_scaling **out,
                           rc_error *err);

/** Appends to `values`, an array of doubles, the option's positive numbers, if it was given. */
rc_status cli_plan_values(const cli_args *args, const char *option, bool whole, GArray *values,
                          rc_error *err);

#endif
