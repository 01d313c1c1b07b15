/* Reading and replacing whole text files. */
#ifndef RC_SUPPORT_FILE_H
#define RC_SUPPORT_FILE_H

#include <stddef.h>

#include "roofcast/status.h"

/** Reads a file or pipe as UTF-8 text with "\n" line ends and no byte-order mark. UTF-16 with a
 *  byte-order mark is converted; other bytes that are not UTF-8 become U+FFFD.
 *  @param[out] out Release with g_free.
 *  @return RC_EIO if it cannot be read; RC_EINVAL if it is binary or above `limit_bytes`. */
rc_status rc_file_read(const char *path, size_t limit_bytes, char **out, rc_error *err);

/** Replaces the file atomically: a crash or a full disk leaves the old one whole. Follows a
 *  symbolic link, keeps the old file's mode, and writes straight to a device or pipe. */
rc_status rc_file_write(const char *path, const char *text, rc_error *err);

/** The file's name without its folders and its last extension. Release with g_free. */
char *rc_file_stem(const char *path);

#endif
