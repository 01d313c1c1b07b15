/* cmocka, and the assertions that it lacks. */
#ifndef RC_TESTS_CHECK_H
#define RC_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "roofcast/status.h"

/** Fails the test with a message. */
_Noreturn void check_fail(const char *file, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_between(double actual, double low, double high, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/** Writes `text` to `name`, which may include folders, in a private folder that is removed at exit.
 *  Returns the path, valid until then. With NULL for `text`, it only names the path. */
const char *scratch_file(const char *name, const char *text);

/* Within a relative tolerance; NaN never passes. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), __FILE__, __LINE__)
#define assert_between(actual, low, high) check_between((actual), (low), (high), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* Shows the error's message where a call fails. */
#define assert_ok(call, err)                                                                       \
    ((call) == RC_OK ? (void)0 : check_fail(__FILE__, __LINE__, "%s", (err).message))

#endif
