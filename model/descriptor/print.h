/* Expressions as text, for descriptors and, through hooks, for C, CUDA and OpenCL. */
#ifndef RC_DESCRIPTOR_PRINT_H
#define RC_DESCRIPTOR_PRINT_H

#include "model/descriptor/expr.h"

typedef struct rc_printer rc_printer;

/** With only `out` set, it prints the descriptor's syntax. That is C, but for the type names,
 *  min, max, rsqrt, popcount, clz, ctz, `index`, and elements of several dimensions or of records.
 *  Parentheses are those that C needs and those that compilers ask for. A conversion is left out
 *  only where C would insert the same one, and never in the arguments of a call, min or max, so the
 *  text suits overloaded functions too. */
struct rc_printer {
    GString *out;
    /** Sees each node first. It either returns false, or appends a primary expression (a name, a
     *  subscript, a call, something in parentheses) and returns true. May be NULL. */
    bool (*hook)(rc_printer *printer, const rc_expr *node);
    const char *(*type_name)(rc_type type); /**< For casts. Default: rc_type_name(). */
    bool formula; /**< A counts formula: everything is real, so conversions go unsaid. */
    void *context;
};

void rc_print_expr(rc_printer *printer, const rc_expr *expr);

/** In parentheses unless it binds at least as tightly as rc_operator_precedence() `precedence`. */
void rc_print_operand(rc_printer *printer, const rc_expr *expr, int precedence);

/** The node's operands as "(a, b)". */
void rc_print_arguments(rc_printer *printer, const rc_expr *node);

/** `expr` without an outer conversion to `type` that an assignment would make anyway. */
const rc_expr *rc_expr_unconverted(const rc_expr *expr, rc_type type);

/** In the descriptor's syntax; release it with g_free(). */
char *rc_expr_text(const rc_expr *expr);

/** Such as "uniform(0, n)"; nothing for RC_CONTENTS_DEFAULT. */
void rc_print_contents(GString *out, const rc_contents *contents);

#endif
