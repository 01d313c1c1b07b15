/* Lowering: walks the syntax tree and writes the descriptor's statements. After a refusal every
 * function returns at once with a harmless value, so callers need not check each step. */
#ifndef RC_EXTRACT_LOWER_H
#define RC_EXTRACT_LOWER_H

#include "model/extract/module/marks.h"
#include "model/extract/module/storage.h"

typedef enum {
    RC_GOING,
    RC_STOP_REFUSED,
    RC_STOP_SPLIT,   /**< Unwinding to the statement that gets a version per value of `split`. */
    RC_STOP_RESTART, /**< A guess was wrong, and `indexed` now says so. */
} rc_stop;

/** What every pointer points to at one point of the program. */
typedef struct {
    rc_place *const *targets; /**< By cell. Later cells have their initial targets. */
    guint count;
} rc_targets;

/** A point where paths meet. */
typedef struct {
    const char *label; /**< NULL for a loop's end, which `break` reaches. */
} rc_join;

/** One path into a join: a jump, or else the end of a list of statements. */
typedef struct {
    const rc_join *join;
    rc_targets targets;
    rc_stmt *jump;
    GPtrArray *list;
} rc_arrival;

/** A function whose body is being lowered. */
typedef struct rc_frame {
    CXCursor function;
    const char *name;
    const struct rc_frame *caller;
    rc_join *end; /**< NULL for the extracted function itself. */
    const rc_place *result;
    const rc_place *self;      /**< For a method. */
    const rc_place **referent; /**< Receives what a function that returns a reference refers to. */
    guint scope_start;
    unsigned call_site; /**< A hash of the calls that lead here. */
} rc_frame;

typedef struct rc_label {
    const char *name;
    const rc_join *join;
    const struct rc_label *next;
} rc_label;

typedef struct rc_region rc_region;
typedef struct rc_launch rc_launch;

typedef struct rc_open_loop {
    CXCursor statement, step;
    const struct rc_open_loop *outer;
} rc_open_loop;

/** The part of the state that nests with the source. */
typedef struct {
    GPtrArray *out;      /**< Receives statements. */
    GPtrArray *deferred; /**< Postfix increments, due at the next sequence point. */
    const rc_frame *frame;
    const rc_join *break_to, *continue_to;
    const rc_label *labels; /**< Those that a goto may reach from here. */
    rc_region *region;      /**< The enclosing OpenMP parallel region, or NULL. */
    rc_launch *launch;      /**< The enclosing CUDA or OpenCL kernel, or NULL. */
    const rc_open_loop *loops;
    bool in_kernel;
    int loop_depth;
    int statement_start; /**< By the code's clock. */
} rc_context;

typedef enum {
    RC_REACHABLE,
    RC_JUMPED,
    RC_ABORTED, /**< By a call that ends the program with an error. */
} rc_reach;

struct rc_lowering {
    rc_code code;
    rc_arena *arena;
    rc_project *project;
    rc_error *err;
    rc_stop stop;
    rc_selector *split;
    GHashTable *indexed; /**< What a restart has learnt: which are arrays, which loops to unroll. */

    CXCursor at; /**< What a refusal points to. */
    int line;    /**< The latest line of the main file. */
    int depth, work, label_count;
    rc_reach reach;
    rc_context in;
    GPtrArray *prologue; /**< Statements that go before all others. */

    GHashTable *declared; /**< A local's CXCursor * to its rc_place *. */
    GHashTable *globals;  /**< A global's or static's unified symbol to its rc_place *. */
    GArray *scope;        /**< Of rc_name, innermost last. */
    GPtrArray *cells;     /**< Every pointer object. */
    rc_targets targets;   /**< A snapshot that is still current, if its `targets` is not NULL. */
    GArray *arrivals;
    rc_selector *last_selector; /**< With the condition that just set it, and where. */
    const rc_expr *last_condition;
    const GPtrArray *last_list;

    GHashTable *costs;      /**< A function's name to its rc_opaque *. */
    GPtrArray *described;   /**< Of rc_description *: the annotations about arrays. */
    GPtrArray *arguments;   /**< The variables that stand for values read from the user. */
    GPtrArray *parameters;  /**< Of rc_object *: what each passes or points to, or NULL. */
    GString *adapter_setup; /**< C statements that build the structs behind the inputs. */
    bool runnable;          /**< A harness could call the function, with or without an adapter. */
    const rc_expr *random_state, *thread_count;
    GPtrArray *transfers; /**< The copies between host and device arrays. */
};

/* lowering.c */

rc_lowering *rc_lowering_create(rc_project *project, const char *name, GHashTable *indexed,
                                rc_error *err);
void rc_lowering_destroy(rc_lowering *x);

/** Refuses the source, citing the current cursor. Only the first refusal counts. */
void rc_refuse(rc_lowering *x, const char *format, ...) G_GNUC_PRINTF(2, 3);
void rc_refuse_mark(rc_lowering *x, const rc_mark *mark, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/** Records an assumption, once. */
void rc_assume(rc_lowering *x, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Counts one step of lowering; false after a refusal, or with one past the limit. */
bool rc_count_work(rc_lowering *x);

/** Moves to `cursor`; false after a refusal or past a limit. Else rc_leave() must follow. */
bool rc_enter(rc_lowering *x, CXCursor cursor);
void rc_leave(rc_lowering *x, CXCursor outer);

/** Gives the statements that follow the line of `cursor`, if that is in the main file. */
void rc_note_line(rc_lowering *x, CXCursor cursor);
void rc_emit(rc_lowering *x, rc_stmt *stmt);
void rc_emit_all(rc_lowering *x, const GPtrArray *list);
void rc_emit_assign(rc_lowering *x, const rc_expr *target, const rc_expr *value);

/** A generated variable that now holds `value`; a constant stays itself. */
const rc_expr *rc_emit_temporary(rc_lowering *x, const char *name, const rc_expr *value);

/** Sends statements to a new list until rc_end_list(), which returns it. */
GPtrArray *rc_begin_list(rc_lowering *x);
GPtrArray *rc_end_list(rc_lowering *x, GPtrArray *outer);
rc_join *rc_join_create(rc_lowering *x, const char *name);

/* flow.c: what pointers point to where paths part and meet. */

rc_targets rc_targets_save(rc_lowering *x);
void rc_targets_restore(rc_lowering *x, rc_targets targets);
rc_place *rc_targets_get(const rc_lowering *x, rc_targets targets, guint cell);
bool rc_target_equal(const rc_place *a, const rc_place *b);
rc_selector *rc_selector_create(rc_lowering *x, int count);

void rc_flow_jump(rc_lowering *x, const rc_join *join);

/** Records that the end of `list` leads to the join, if this point is reachable. */
void rc_flow_arrive(rc_lowering *x, const rc_join *join, GPtrArray *list);

/** Continues from the join, which is unreachable if nothing arrived. */
void rc_flow_merge(rc_lowering *x, const rc_join *join);

/** The same, where `selector`, unless it is NULL, already holds the number of the path taken.
 *  Returns the selector that pointers now depend on, or NULL. */
rc_selector *rc_flow_merge_by(rc_lowering *x, const rc_join *join, rc_selector *selector);

/** Merges the paths to the end of `list`, and emits it with its jumps to `join` made structured. */
void rc_flow_block(rc_lowering *x, const rc_join *join, GPtrArray *list);

/** Emits the lists, one for each value of the selector. */
void rc_flow_dispatch(rc_lowering *x, const rc_selector *selector, const GPtrArray *lists);

typedef void rc_lower_fn(rc_lowering *x, const void *what);

/** Lowers a statement: once, or once for each object that a pointer in it may point to. */
void rc_flow_versions(rc_lowering *x, rc_lower_fn *lower, const void *what);

/* branches.c */

/** A two-way branch. Call rc_fork_open(), then lower each arm after rc_fork_arm(), then close. */
typedef struct {
    rc_operand condition;
    const rc_expr *odds;
    rc_targets entry;
    GPtrArray *outer;
    int arm_count;
    guint first_argument;
    struct {
        GPtrArray *list;
        rc_targets targets;
        rc_reach reach;
        guint first_arrival, end_arrival;
    } arms[2];
} rc_fork;

rc_fork rc_fork_open(rc_lowering *x, rc_operand condition, const rc_expr *odds);

/** Begins the next arm, true before false. Returns false if it can never be taken. */
bool rc_fork_arm(rc_lowering *x, rc_fork *fork);
void rc_fork_close(rc_lowering *x, rc_fork *fork);

void rc_lower_if(rc_lowering *x, CXCursor statement);
void rc_lower_switch(rc_lowering *x, CXCursor statement);
rc_operand rc_lower_conditional(rc_lowering *x, CXCursor expression);
rc_operand rc_lower_logical(rc_lowering *x, rc_operator op, CXCursor left, CXCursor right);

/* expressions.c and operators.c */

rc_operand rc_lower_value(rc_lowering *x, CXCursor cursor);
const rc_place *rc_lower_place(rc_lowering *x, CXCursor cursor);

/** The value once its postfix increments have been made. */
rc_operand rc_lower_settled(rc_lowering *x, CXCursor cursor);

/** Refuses what is no number, and then gives 1. */
const rc_expr *rc_lower_number(rc_lowering *x, CXCursor cursor);

/** A settled value as a number to test, which is NULL if it comes from outside. */
rc_operand rc_lower_condition(rc_lowering *x, CXCursor cursor);
rc_operand rc_truth_of(rc_lowering *x, rc_operand value);
void rc_lower_effect(rc_lowering *x, CXCursor cursor);
rc_operand rc_lower_unary(rc_lowering *x, CXCursor cursor, bool wanted);
rc_operand rc_lower_binary(rc_lowering *x, CXCursor cursor, bool wanted);
rc_operand rc_lower_sizeof(rc_lowering *x, CXCursor cursor);

/** Emits the postfix increments that are due. */
void rc_flush_deferred(rc_lowering *x);

/* calls.c and library.c */

/** `referent`, unless NULL, gets the place that a returned reference refers to. */
rc_operand rc_lower_call(rc_lowering *x, CXCursor call, const rc_place **referent);

/** Lowers the body of a function whose frame has been entered and parameters bound. */
void rc_lower_body(rc_lowering *x, CXCursor function);
void rc_bind_parameters(rc_lowering *x, CXCursor function, const rc_operand *arguments);

/** `self` is NULL for a plain function. */
rc_operand rc_inline_method(rc_lowering *x, CXCursor function, const rc_place *self,
                            const rc_operand *arguments, const rc_place **referent);
const rc_expr *rc_number_argument(rc_lowering *x, CXCursor call, int position);
const rc_place *rc_pointer_argument(rc_lowering *x, CXCursor call, int position);

/** Evaluates a call's arguments for the parameters of `function`. */
rc_operand *rc_lower_arguments(rc_lowering *x, CXCursor call, CXCursor function);
void rc_lower_return(rc_lowering *x, CXCursor statement);

/** Ends the extracted function; `value` may be NULL. */
void rc_emit_return(rc_lowering *x, const rc_expr *value);

typedef struct {
    const char *names; /**< Separated by spaces; NULL ends a list. */
    int arity;         /**< The fewest arguments. */
    rc_operand (*lower)(rc_lowering *x, CXCursor call);
} rc_library_function;

/** Lowers the call if `name` is in the list. */
bool rc_lower_listed(rc_lowering *x, CXCursor call, const char *name,
                     const rc_library_function *list, rc_operand *out);
bool rc_lower_random(rc_lowering *x, CXCursor call, const char *name, rc_operand *out);
bool rc_lower_mathematics(rc_lowering *x, CXCursor call, const char *name, rc_operand *out);

/** Lowers a call to the C library or OpenMP's; false if `name` is not one that is known. */
bool rc_lower_library(rc_lowering *x, CXCursor call, const char *name, rc_operand *out);

/** The same for input, output, clocks and ending the program. */
bool rc_lower_environment(rc_lowering *x, CXCursor call, const char *name, rc_operand *out);

/** Evaluates the arguments of an ignored call only for their side effects. */
rc_operand rc_lower_nothing(rc_lowering *x, CXCursor call);

/** The same for a call that reads a clock into whatever its arguments point to. */
rc_operand rc_lower_clock(rc_lowering *x, CXCursor call);
void rc_allocate_into(rc_lowering *x, const rc_place *pointer, const rc_place *memory);
const rc_place *rc_allocate(rc_lowering *x, const rc_expr *bytes, bool zeroed);

/** Copies `bytes`, as memcpy does; with NULL for `from`, sets each to `fill`, as memset does.
 *  Returns the loop, if it wrote one. */
rc_stmt *rc_copy_bytes(rc_lowering *x, const rc_place *to, const rc_place *from,
                       const rc_expr *fill, const rc_expr *bytes);

/* classes.c */

/** Lowers a call to a constructor or a method; false for any other. */
bool rc_lower_class_call(rc_lowering *x, CXCursor call, rc_operand *out, const rc_place **referent);
void rc_lower_member_initialisers(rc_lowering *x, CXCursor constructor);
rc_operand rc_lower_new(rc_lowering *x, CXCursor expression);

/* unrolling.c */

/** Starts again with one more of the loops around unrolled; or refuses, naming `what`. */
void rc_needs_constant(rc_lowering *x, const rc_expr *value, const char *what);

/** Returns false if the loop, whose start has been lowered, is to stay a loop. */
bool rc_lower_unrolled(rc_lowering *x, CXCursor statement, CXCursor test, CXCursor step,
                       CXCursor body);

/* statements.c and loops.c */

/** With its directives and annotations. */
void rc_lower_statement(rc_lowering *x, CXCursor statement);

/** Without them. */
void rc_lower_plain(rc_lowering *x, CXCursor statement);

/** A run of a compound statement's children, whose labels a goto among them may reach. */
void rc_lower_sequence(rc_lowering *x, rc_cursors statements);

/** Returns the loop, or NULL if none is left of it. */
rc_stmt *rc_lower_loop(rc_lowering *x, CXCursor statement, rc_loop_form form);

/* annotations.c */

/** What an annotation says of an array or a scalar input, in pins. */
typedef struct {
    const rc_mark *mark;
    rc_variable *variable;
    rc_contents *target; /**< Where `contents` go; NULL for an extent or a default. */
    rc_contents contents;
    rc_dimensions values;
    bool is_hint; /**< The extent counts only if no other is known. */
} rc_description;

/** The first `trips` or `odds` that is stated for the statement, or NULL. */
const rc_expr *rc_annotated_value(rc_lowering *x, CXCursor statement, const char *key);

/** Checks a statement's or function's annotations and reads the costs among them. */
void rc_annotations_prepare(rc_lowering *x, CXCursor cursor);

/** Reads those that describe variables, which must be in scope by now. */
void rc_annotations_describe(rc_lowering *x, CXCursor cursor, bool trailing);

/** Notes that a directive names the array up to `end`, as `x[0:n]` does. */
void rc_describe_section(rc_lowering *x, const rc_mark *mark, rc_variable *array,
                         const rc_expr *end);

/** Gives the variables what was said of them, once pins are settled. */
void rc_annotations_apply(rc_lowering *x);

/* text.c: expressions in directives, annotations and options. */

/** The variable or member that the name at `*at` means, or NULL; moves `*at` past it. */
const rc_place *rc_text_place_at(rc_lowering *x, const rc_mark *mark, rc_tokens tokens, int *at);

/** The text with macros expanded and each variable replaced by a pin of it, or by itself. */
const char *rc_text_resolve(rc_lowering *x, const rc_mark *mark, rc_tokens tokens, bool pin);
const rc_expr *rc_text_expression(rc_lowering *x, const rc_mark *mark, rc_tokens tokens, bool pin);

/* openmp.c */

/** Lowers the statement under its directives from `marks[first]` on. */
void rc_lower_directed(rc_lowering *x, CXCursor statement, const GPtrArray *marks, guint first);

/** A directive that has no statement. */
void rc_lower_standalone(rc_lowering *x, const rc_mark *mark);
rc_operand rc_openmp_lock(rc_lowering *x, CXCursor call);
rc_operand rc_openmp_unlock(rc_lowering *x, CXCursor call);
const rc_expr *rc_openmp_thread(rc_lowering *x);
const rc_expr *rc_openmp_team(rc_lowering *x, bool largest);

/* entry.c */

/** Lowers the function and completes the descriptor, unless `x->stop` says otherwise. */
void rc_lower_function(rc_lowering *x, CXCursor function);

/** Sets the descriptor's `function` and `adapter`, if a harness can call the original. */
void rc_write_adapter(rc_lowering *x, CXCursor function);

#endif
