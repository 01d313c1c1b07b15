/* Guessing what a mistyped name meant. */
#ifndef RC_SUPPORT_SUGGEST_H
#define RC_SUPPORT_SUGGEST_H

#include "roofcast/text.h"

/** The remedy for an unknown name: `did you mean "x"?`, else `expected one of a, b, c`.
 *  Release with g_free. */
char *rc_suggestion(const char *typed, const char *const *names, size_t count);

#endif
