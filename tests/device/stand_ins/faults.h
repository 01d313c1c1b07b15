/* Faults that a test orders from a stand-in library through the environment. */
#ifndef RC_TESTS_STAND_IN_FAULTS_H
#define RC_TESTS_STAND_IN_FAULTS_H

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/** The number in $STAND_IN_`name`, or `usual`. The words "crash" and "hang" are carried out. */
static inline int ordered(const char *name, int usual)
{
    g_autofree char *variable = g_strconcat("STAND_IN_", name, NULL);
    const char *order = g_getenv(variable);
    if (!order)
        return usual;
    if (g_str_equal(order, "crash")) {
        signal(SIGSEGV, SIG_DFL); /* PoCL's compiler installs a handler. */
        raise(SIGSEGV);
    }
    while (g_str_equal(order, "hang"))
        pause();
    return (int)strtol(order, NULL, 10);
}

/** The result ordered for the calling function; 0 is success in every library here. */
#define FAULT() ordered(__func__, 0)

#endif
