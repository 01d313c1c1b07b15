/* Writes a YAML document through libyaml, which quotes whatever needs it. */
#ifndef RC_SUPPORT_YAML_WRITER_H
#define RC_SUPPORT_YAML_WRITER_H

typedef struct rc_yaml_writer rc_yaml_writer;

typedef enum {
    RC_YAML_BLOCK, /**< An entry per line. */
    RC_YAML_FLOW,  /**< In {} or []. */
} rc_yaml_style;

/** @param comment Lines to put on top, each with its "# " and "\n"; or NULL.
 *  @param width The column after which long lines wrap; 0 for never. */
rc_yaml_writer *rc_yaml_writer_create(const char *comment, int width);

/** Destroys the writer and returns the document; release it with g_free. */
char *rc_yaml_writer_finish(rc_yaml_writer *writer);

/* Below, `key` is the entry's key within a mapping, and NULL in a list or at the root. */
void rc_yaml_begin_map(rc_yaml_writer *writer, const char *key, rc_yaml_style style);
void rc_yaml_end_map(rc_yaml_writer *writer);
void rc_yaml_begin_list(rc_yaml_writer *writer, const char *key, rc_yaml_style style);
void rc_yaml_end_list(rc_yaml_writer *writer);

/** Text that stays text: quoted if it looks like a number or a truth value. Skipped if NULL. */
void rc_yaml_put_text(rc_yaml_writer *writer, const char *key, const char *text);

/** A formula, `true` or `null`: quoted only where YAML's syntax demands. Skipped if NULL. */
void rc_yaml_put_plain(rc_yaml_writer *writer, const char *key, const char *text);

/** `digits` as for rc_number_format. What is not finite is written as null. */
void rc_yaml_put_number(rc_yaml_writer *writer, const char *key, double value, int digits);

#endif
