/* Reading and replacing whole text files. */
#ifndef RC_SUPPORT_FILE_H
#define RC_SUPPORT_FILE_H

#include "roofcast/text.h"

/** The file's name without its folders and its last extension. Release with g_free. */
char *rc_file_stem(const char *path);

#endif
