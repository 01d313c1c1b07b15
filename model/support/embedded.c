#include "model/support/embedded.h"

#include <string.h>

const char *rc_embedded_text(const char *path)
{
    for (const rc_embedded_file *file = rc_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}
