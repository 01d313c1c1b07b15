/* A YAML document as a tree whose nodes know where they stand in their file. */
#ifndef RC_SUPPORT_YAML_H
#define RC_SUPPORT_YAML_H

#include <stdbool.h>

#include "model/support/arena.h"
#include "roofcast/status.h"

enum {
    RC_YAML_MAX_BYTES = 8 << 20,
    RC_YAML_MAX_DEPTH = 128,
    RC_YAML_MAX_NODES = 500000, /**< Counting all that each alias stands for. */
};

typedef enum {
    RC_NODE_SCALAR,
    RC_NODE_LIST,
    RC_NODE_MAP,
} rc_node_kind;

typedef struct rc_node rc_node;
struct rc_node {
    rc_node_kind kind;
    const char *file;
    int line, column;      /**< From 1. */
    const char *key;       /**< The nearest key above this node, or NULL. */
    const char *text;      /**< A scalar's text; "" for a list or map. */
    bool quoted;           /**< A scalar in quotes or in a | or > block. */
    size_t count;          /**< A list's items or a map's entries, in file order. */
    const rc_node **items; /**< A list's items; a map's values. */
    const rc_node **keys;  /**< A map's keys: scalars, all different. */
};

/** Parses the one document in `text`, called `file` in messages. The tree lives in `arena`.
 *  @return RC_EINVAL for bad syntax, no document, a repeated key or a limit exceeded. */
rc_status rc_yaml_parse(rc_arena *arena, const char *file, const char *text, const rc_node **root,
                        rc_error *err);
rc_status rc_yaml_read(rc_arena *arena, const char *path, const rc_node **root, rc_error *err);

/** The value of `key`; NULL if there is none, or if `map` is NULL or not a map. */
const rc_node *rc_node_get(const rc_node *map, const char *key);

/** Whether the node is absent, empty, `~` or `null`. */
bool rc_node_is_null(const rc_node *node);

/** Sets "file:line:column: key: " and the message. */
void rc_node_error(const rc_node *node, rc_error *err, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define RC_NODE_FAIL(node, err, ...) (rc_node_error((node), (err), __VA_ARGS__), RC_EINVAL)

/** Sets "file:line:column: key: expected <what>, got <the node>". */
void rc_node_mismatch(const rc_node *node, const char *what, rc_error *err);
#define RC_NODE_EXPECTED(node, what, err) (rc_node_mismatch((node), (what), (err)), RC_EINVAL)

#endif
