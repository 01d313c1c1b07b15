#include "model/support/error.h"

#include <stdarg.h>

void rc_error_set(rc_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strlcpy(err->message, message, sizeof err->message);
    g_free(message);
}
