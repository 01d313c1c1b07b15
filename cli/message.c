/* Errors and notes for the user. */
#include "cli/message.h"

#include <stdio.h>

void cli_error_set(rc_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strlcpy(err->message, message, sizeof err->message);
}

char *cli_printable(const char *text)
{
    char *copy = g_utf8_make_valid(text, -1);
    for (char *c = copy; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = '?';
    return copy;
}

void cli_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = cli_printable(message);
    fflush(stdout);
    fprintf(stderr, "roofcast: %s\n", printable);
}

int cli_exit_status(rc_status status)
{
    switch (status) {
    case RC_OK:
        return 0;
    case RC_EFAILED:
        return 1;
    case RC_EUNAVAILABLE:
        return 3;
    default:
        return 2;
    }
}
