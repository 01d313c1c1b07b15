/* Text files compiled into the library by cmake/Embed.cmake. */
#ifndef RC_SUPPORT_EMBEDDED_H
#define RC_SUPPORT_EMBEDDED_H

typedef struct {
    const char *path; /**< In the source tree, such as "configs/machines/h100.yaml". */
    const char *text;
} rc_embedded_file;

/** Sorted by path, and ended by a NULL path. */
extern const rc_embedded_file rc_embedded_files[];

/** The file's text, or NULL if there is none at `path`. */
const char *rc_embedded_text(const char *path);

#endif
