/* Running build/roofcast from a test. Its XDG folders are scratch_file("xdg/..."), so the user's
 * own profiles are neither read nor written. */
#ifndef RC_TESTS_COMMAND_H
#define RC_TESTS_COMMAND_H

#include <jansson.h>

#include "tests/support/check.h"

/** All of it stays valid until the test program exits. */
typedef struct {
    int status; /**< The exit status. A crash fails the test. */
    const char *out;
    const char *err;
    json_t *json;    /**< `out`, parsed; NULL if it is not JSON. */
    json_t *results; /**< Its "results". */
} command_run;

/** Runs the command with these arguments, which end with NULL. */
command_run command_run_argv(const char *const *arguments);

/** Fails the test, showing standard error, unless `run` exited with `status`. */
command_run command_check(command_run run, int status, const char *file, int line);

/** Runs the command with the given arguments and checks its exit status. */
#define roofcast_exits(status, ...)                                                                \
    command_check(command_run_argv((const char *const[]){__VA_ARGS__, NULL}), (status), __FILE__,  \
                  __LINE__)
#define roofcast_ok(...) roofcast_exits(0, __VA_ARGS__)

/** Runs it with `--format json` added, and yields the array of results. */
#define roofcast_results(...) (roofcast_ok(__VA_ARGS__, "--format", "json").results)

/** A field of one result. The test fails if it is missing; null gives NaN or NULL. */
json_t *result_field(json_t *results, size_t index, const char *key);
double result_number(json_t *results, size_t index, const char *key);
const char *result_text(json_t *results, size_t index, const char *key);

#endif
