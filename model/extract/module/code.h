/* The descriptor while it is being written: building statements, and the passes that tidy them.
 * Nothing here knows about libclang, and no pass adds, drops or rewrites real arithmetic. */
#ifndef RC_EXTRACT_CODE_H
#define RC_EXTRACT_CODE_H

#include "model/descriptor/program.h"

/** What is known about a variable. Until the end, the variable itself has a numbered name. */
typedef struct {
    const char *name;
    const char *shared_name; /**< For a loop counter: the name that it may share with others. */
    const char *path;        /**< For an input: the C lvalue that an adapter stores it in. */
    const rc_expr *pinned;   /**< For a pin: its value in terms of the inputs, once known. */
    int born;                /**< When its lifetime began, by the code's clock. */
    bool generated;          /**< Not a variable of the source; it may be substituted away. */
    bool is_pin;             /**< Records a value at one point of the program, for an extent. */
    bool by_thread;          /**< Its value follows from an OpenMP thread's number. */
    bool on_device;          /**< It lies in device memory. */
    bool in_signature;       /**< A parameter of the function, kept even if unused. */
} rc_symbol;

/** A statement, with what the passes need to know about it. */
typedef struct {
    rc_stmt stmt;
    bool bookkeeping; /**< An assignment that may go if nothing reads it. */
    int collapse;     /**< For a kernel: how many loops its directive spans. */
    bool single;      /**< A block that one thread of a parallel region runs. */
} rc_step;

typedef struct {
    rc_descriptor *descriptor;
    rc_arena *arena;
    GPtrArray *symbols; /**< By variable id. */
    int clock;
} rc_code;

static inline rc_symbol *rc_symbol_of(const rc_code *code, const rc_variable *variable)
{
    return code->symbols->pdata[variable->id];
}

static inline rc_step *rc_step_of(rc_stmt *stmt)
{
    return (rc_step *)stmt;
}

rc_variable *rc_code_declare(rc_code *code, const char *name, rc_scope scope, rc_type type,
                             int line);
const rc_expr *rc_code_temporary(rc_code *code, const char *name, rc_type type, int line);
rc_stmt *rc_code_stmt(rc_code *code, rc_stmt_kind kind, int line);
rc_stmt *rc_code_assign(rc_code *code, const rc_expr *target, rc_operator op, const rc_expr *value,
                        int line);
rc_stmt *rc_code_if(rc_code *code, const rc_expr *condition, rc_stmts body, rc_stmts otherwise,
                    int line);
rc_stmts rc_code_list(rc_code *code, const GPtrArray *items);
rc_stmts rc_code_single(rc_code *code, rc_stmt *stmt);
void rc_code_append(GPtrArray *out, rc_stmts stmts);

/** A flag for each variable id: whether `stmts` may change it. Release with g_free(). */
bool *rc_code_written(const rc_code *code, rc_stmts stmts);

/** Counts the statements of one kind, at any depth. */
int rc_code_count(rc_stmts stmts, rc_stmt_kind kind);

/** Whether a loop among the statements writes an array or does real arithmetic. */
bool rc_code_has_busy_loop(rc_stmts stmts);

/** The same for statements that are a loop's body. */
bool rc_code_is_busy(rc_stmts stmts);
bool rc_code_mentions(rc_stmts stmts, const rc_variable *variable);

bool rc_code_follows_thread(const rc_code *code, const rc_expr *expr);

/** Rewrites `t = t op e` as `t op= e`; returns whether the assignment now has an operator. */
bool rc_code_as_update(rc_stmt *assignment);

typedef const rc_expr *rc_code_mapper(const rc_expr *root, void *context);

/** Replaces each whole expression of the statements, at any depth, except scalar targets. */
void rc_code_map(rc_stmts stmts, rc_code_mapper *map, void *context);
void rc_code_substitute(rc_code *code, rc_stmts stmts, const rc_expr *old, const rc_expr *new);

/** `new` has elements of the same layout; if it has more dimensions, it is used flat. */
void rc_code_rename_array(rc_code *code, rc_stmts stmts, const rc_variable *old,
                          const rc_variable *new);

/* algebra.c: integer expressions. */

const rc_expr *rc_algebra_int(rc_arena *arena, int64_t value);
bool rc_algebra_is(const rc_expr *expr, int64_t value);

/** Builds `left op right` and applies the identities of integers, such as x + 0. */
const rc_expr *rc_algebra_binary(rc_arena *arena, rc_operator op, const rc_expr *left,
                                 const rc_expr *right);
const rc_expr *rc_algebra_not(rc_arena *arena, const rc_expr *condition);

/** Rebuilds the whole tree with those identities applied. */
const rc_expr *rc_algebra_tidy(rc_arena *arena, const rc_expr *expr);
const rc_expr *rc_algebra_substitute(rc_arena *arena, const rc_expr *expr, const rc_expr *old,
                                     const rc_expr *new);

/** `dividend / divisor` for a division known to be exact, with common factors cancelled. */
const rc_expr *rc_algebra_quotient(rc_arena *arena, const rc_expr *dividend,
                                   const rc_expr *divisor);

/** Skips conversions to a type of integer that is at least as wide. */
const rc_expr *rc_algebra_unwidened(const rc_expr *expr);

/** Whether evaluating it takes real arithmetic or a call, so it must run exactly as often. */
bool rc_algebra_has_work(const rc_expr *expr);

/** Whether it reads any variable whose flag is set. */
bool rc_algebra_reads(const rc_expr *expr, const bool *flags);

/* jumps.c */

/** Appends `body`, whose jumps to `label` end it, as nested ifs where possible, else as a block. */
void rc_code_block(rc_code *code, const char *label, rc_stmts body, GPtrArray *out);

/** Whether a break, leave or return in `stmts` jumps out of them. */
bool rc_code_exits(rc_stmts stmts);

/** Turns an inlined function's statements into an expression for `result`, if all they do is to
 *  set variables born since `born`. What must stay a statement goes to `out`. Else returns NULL. */
const rc_expr *rc_code_fold(rc_code *code, rc_stmts stmts, const rc_variable *result, int born,
                            GPtrArray *out);

/* counted.c */

typedef struct {
    bool tested_last; /**< The body runs once before the first test. */
    bool has_step;    /**< Written as a for loop with a step. */
    bool parallel;    /**< Its directive promises that the bounds are fixed. */
    bool linear;      /**< Its directive names further variables that advance with the counter. */
} rc_loop_form;

/** If the while loop counts, makes it a for loop, puts the other variables that it advances in
 *  closed form and appends it to `out`, which holds the statements before it. */
bool rc_code_count_loop(rc_code *code, rc_stmt *loop, rc_loop_form form, GPtrArray *out);

/* The passes over the whole program, in this order. */

/** Substitutes generated variables and values that depend on the inputs alone; settles the pins. */
void rc_code_propagate(rc_code *code);

/** Removes bookkeeping that nothing reads, and statements left empty. */
void rc_code_prune(rc_code *code);

/** Gives each kernel the further ranges that its directive collapses. */
void rc_code_collapse(rc_code *code);

/** An expression of pins in terms of the inputs, or NULL if a pin has no such value. */
const rc_expr *rc_code_unpin(rc_code *code, const rc_expr *expr);

/** Drops unused variables and gives the rest, and the kernels, their final names. */
void rc_code_name(rc_code *code);

/** Switches between unique names and those that let separate loops over `i` all use that one. With
 *  the latter, the descriptor is not valid until rc_code_merge_namesakes(). */
void rc_code_switch_names(rc_code *code);

/** Lists each name once. Only formatting may follow. */
void rc_code_merge_namesakes(rc_code *code);

#endif
