/* The -s option: sizes, lists and ranges, crossed into cases. */
#ifndef CLI_SIZES_H
#define CLI_SIZES_H

#include <glib.h>

#include "roofcast/descriptor.h"

#define CLI_MAX_CASES 10000

/** Every combination of the values given; the last name varies fastest. */
typedef struct {
    size_t case_count;
    size_t size_count; /**< In each case. */
    rc_size *sizes;    /**< Case after case. The names stay valid until the program ends. */
} cli_sweep;

/** Crosses `bindings`, which end with NULL and look like "n=1e6", "n=1,2,3" or "n=1e3..1e9". */
rc_status cli_sweep_parse(const char *const *bindings, cli_sweep *out, rc_error *err);
void cli_sweep_clear(cli_sweep *sweep);

/** The `size_count` sizes of one case. */
const rc_size *cli_sweep_case(const cli_sweep *sweep, size_t index);

/** Appends to `values`, an array of doubles, those of a list of numbers and ranges. */
rc_status cli_values_parse(const char *text, GArray *values, rc_error *err);

/** Such as "n=1000 m=20"; release it with g_free(). */
char *cli_sizes_text(const rc_size *sizes, size_t count);

#endif
