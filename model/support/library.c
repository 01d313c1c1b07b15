/* The public functions that belong to no stage. */
#include <glib.h>

#include "roofcast/status.h"

const char *rc_version(void)
{
    return RC_VERSION_TEXT;
}

void rc_text_free(char *text)
{
    g_free(text);
}
