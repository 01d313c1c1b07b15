/* What the names and pointers of the source stand for. A descriptor has no pointers or structs, so
 * each is resolved while lowering: a struct into its members, a pointer into the object that it
 * points to, known at that point of the program, and integer offsets that the program keeps. */
#ifndef RC_EXTRACT_STORAGE_H
#define RC_EXTRACT_STORAGE_H

#include "model/extract/module/code.h"
#include "model/extract/module/cursor.h"

typedef struct rc_lowering rc_lowering;
typedef struct rc_object rc_object;
typedef struct rc_place rc_place;

/** The lengths of nested array types, outermost first. */
typedef struct {
    int count;
    const rc_expr *lengths[RC_MAX_RANK];
} rc_dimensions;

/** A variable of the program whose value says which of several objects some pointers point to. */
typedef struct {
    const rc_expr *variable;
    int count;
    int assumed; /**< The value for which code is being written, or -1. */
    int born;
} rc_selector;

typedef enum {
    RC_PLACE_UNSET,
    RC_PLACE_NULL,
    RC_PLACE_OBJECT,
    RC_PLACE_CHOICE,
    RC_PLACE_FUNCTION,
    RC_PLACE_OUTSIDE, /**< Text, a stream or a clock reading: no part of the computation. */
} rc_place_kind;

/** An lvalue, or equally the value of a pointer to it. */
struct rc_place {
    rc_place_kind kind;
    rc_object *object;
    /** The last subscript given, which pointer arithmetic moves: -1 for a whole array, and the
     *  array's rank within a record. */
    int axis;
    const rc_expr *at[RC_MAX_RANK + 1];
    rc_dimensions view; /**< The place is an array of this shape, laid flat along `axis`. */
    const char *member; /**< Within a record: the field's name so far. */
    CXType member_type;
    bool erased;   /**< It has passed through `void *`. */
    bool repeated; /**< As the source of a copy: one value that fills all of the destination. */
    rc_selector *selector;
    rc_place *const *options; /**< By the selector's value. */
    CXCursor function;
    const char *text; /**< Of a string literal, which is outside. */
    int read_at;      /**< As a pointer's target: when it was last read, by the code's clock. */
};

typedef struct {
    const char *name;
    const rc_place *place;
} rc_name;

typedef enum {
    RC_OBJECT_SCALAR,
    RC_OBJECT_ARRAY,
    RC_OBJECT_POINTER,
    RC_OBJECT_STRUCT,
    RC_OBJECT_TABLE, /**< A small array whose elements are objects of their own, as members are. */
    RC_OBJECT_UNTYPED, /**< Memory behind a `void *`, until it is given a type. */
} rc_object_kind;

/** Where an object comes from; its members inherit this. */
typedef struct {
    const char *name;
    const char *path; /**< For an input: how an adapter's C code names it. */
    const char *key;  /**< What identifies an allocation after a restart; else NULL. */
    rc_scope scope;
    int born, loop_depth;
    bool generated, is_restrict;
    bool is_anonymous; /**< An allocation that no variable has received yet. */
    bool is_parameter; /**< So an array type means a pointer. */
} rc_origin;

struct rc_object {
    rc_object_kind kind;
    rc_origin origin;
    CXType type; /**< For an array, of its elements. */
    rc_variable *variable;
    rc_variable *input; /**< For a scalar parameter: the input of which `variable` is a copy. */
    const rc_expr *constant;      /**< A scalar's value, if it can never change. */
    const rc_expr *last_constant; /**< What was last assigned to a scalar, if it was a constant. */
    GArray *members;              /**< Of rc_name: for a struct, or a small table of pointers. */
    rc_object *parent;
    int slot; /**< Its position, if its parent is a table. */
    bool on_device;
    bool outside; /**< It holds a clock reading or the like. */
    bool guessed; /**< An input behind a pointer, taken to be single until it is indexed. */
    bool accessed, written;

    /* A pointer. */
    guint cell; /**< Its position among all pointers. */
    rc_place *target, *initial;
    const rc_expr *offsets[RC_MAX_RANK + 1];
    rc_dimensions pointee;

    /* Allocated memory. */
    const rc_expr *bytes;
    bool zeroed;
    guint named_in;   /**< The `scope_start` of the function in which it got its name. */
    bool moved;       /**< It has become a row of another array. */
    rc_stmt *zeroing; /**< The loop that stands for calloc. */

    /* An array of pointers to the rows of another. */
    const rc_place *rows_in;
    const rc_expr *row_stride;
    int sized_rows;  /**< How many levels of rows have been allocated. */
    CXType row_type; /**< Of the pointers in a small table. */
};

/** What an expression gives: a number; a pointer or a struct; or neither, for void and for values
 *  that are no part of the computation. */
typedef struct {
    const rc_expr *number;
    const rc_expr *imaginary; /**< Of a complex number, whose real part is `number`. */
    const rc_place *place;
} rc_operand;

/* layout.c */

/** The dimensions in the type that a declaration, a cast or a sizeof names. `skipped` is the
 *  number of expressions that follow the type, as an initialiser does. */
rc_dimensions rc_dimensions_of(rc_lowering *x, CXCursor cursor, CXType type, int skipped);

/** A variable that holds `value` as it is now, and whose value in the inputs is found later. */
const rc_expr *rc_pin(rc_lowering *x, const rc_expr *value);

/** A pin that never gets a value, for an extent that is to be inferred. */
const rc_expr *rc_unknown_length(rc_lowering *x);

const char *rc_member_name(rc_lowering *x, const char *prefix, const char *name);
bool rc_has_members(CXType type);

/** Appends an rc_field for each number in the record, which lies `offset` bytes into an element. */
void rc_add_fields(rc_lowering *x, CXType record, const char *prefix, int offset, GArray *out);

/* objects.c */

rc_origin rc_origin_local(rc_lowering *x, const char *name, bool generated);

/** `dimensions` are those of every array type that `type` is or points to; NULL if all constant. */
rc_object *rc_object_create(rc_lowering *x, rc_origin origin, CXType type,
                            const rc_dimensions *dimensions);

/** Makes an untyped object into what a pointer to `pointee` would point to. */
void rc_object_retype(rc_lowering *x, rc_object *object, CXType pointee,
                      const rc_dimensions *dimensions);
const rc_place *rc_object_member(rc_lowering *x, rc_object *object, const char *name, CXType type,
                                 bool is_restrict);

/** The element of a table, or the outside place after a refusal. */
const rc_place *rc_object_slot(rc_lowering *x, rc_object *table, int64_t slot);

/** What identifies the object after a restart. */
const char *rc_object_key(const rc_object *object);
bool rc_object_is_outside(const rc_object *object);

/** Starts again, taking a guessed object for an array; or refuses, saying `why`. */
void rc_object_needs_array(rc_lowering *x, const rc_object *object, const char *why);

/* places.c. Each takes and returns the outside place where it has nothing better. */

rc_place *rc_place_create(rc_lowering *x, rc_place_kind kind, rc_object *object);

/** What a pointer to the start of the object points to. */
rc_place *rc_place_first(rc_lowering *x, rc_object *object);
rc_place *rc_place_copy(rc_lowering *x, const rc_place *place);
const rc_place *rc_place_outside(rc_lowering *x);

/** Settles a choice, by asking for one version of the statement per option if need be. With
 *  `accessed`, the pointer is taken not to be null. */
const rc_place *rc_place_resolve(rc_lowering *x, const rc_place *place, bool accessed);

/** The first element of an array. */
const rc_place *rc_place_decay(rc_lowering *x, const rc_place *place);
const rc_place *rc_place_move(rc_lowering *x, const rc_place *place, CXType pointee,
                              const rc_expr *count);
const rc_place *rc_place_member(rc_lowering *x, const rc_place *place, CXCursor field);

const rc_place *rc_place_part(rc_lowering *x, const rc_place *place, const char *name, CXType type,
                              bool is_restrict);

/** The pointer as one to `pointee`. `dimensions` may be NULL. */
const rc_place *rc_place_convert(rc_lowering *x, const rc_place *place, CXType pointee,
                                 const rc_dimensions *dimensions, bool is_cast);

/** In elements from the start of the object; and how many elements the place itself spans. */
const rc_expr *rc_place_position(rc_lowering *x, const rc_place *place);
const rc_expr *rc_place_span(rc_lowering *x, const rc_place *place);

/** The same place, whatever later happens to the variables in its subscripts. */
const rc_place *rc_place_fix(rc_lowering *x, const rc_place *place);

/* access.c */

rc_operand rc_load(rc_lowering *x, const rc_place *place, CXType type);
void rc_store(rc_lowering *x, const rc_place *place, CXType type, rc_operator op, rc_operand value);

/** Refuses to drop work on a large array, as combining `other` with an outside value would. */
void rc_check_unmixed(rc_lowering *x, const rc_expr *other);

/** Copies a value of any type; with NULL for `from`, zeroes it. */
void rc_copy(rc_lowering *x, const rc_place *to, const rc_place *from, CXType type);

/** The same for `count` consecutive values. Returns the loop, if it wrote one. */
rc_stmt *rc_copy_many(rc_lowering *x, const rc_place *to, const rc_place *from, CXType type,
                      const rc_expr *count);

/* complex.c */

rc_operand rc_complex_load(rc_lowering *x, const rc_place *place, CXType type);
void rc_complex_store(rc_lowering *x, const rc_place *place, CXType type, rc_operator op,
                      rc_operand value);
rc_operand rc_complex_binary(rc_lowering *x, rc_operator op, rc_operand a, rc_operand b);
bool rc_lower_complex_call(rc_lowering *x, CXCursor call, const char *name, rc_operand *out);

/* pointers.c */

rc_operand rc_pointer_load(rc_lowering *x, const rc_place *place);
void rc_pointer_store(rc_lowering *x, const rc_place *place, CXType type, const rc_place *value);

/* declarations.c */

/** Creates the object and brings its name into scope. */
rc_object *rc_declare(rc_lowering *x, CXCursor declaration, rc_origin origin);
void rc_bind(rc_lowering *x, CXCursor declaration, const rc_place *place);
const rc_place *rc_declared_place(rc_lowering *x, CXCursor declaration);

/** What a name in a directive or an annotation means here, or NULL. */
const rc_place *rc_named_place(rc_lowering *x, const char *name);
void rc_lower_declaration(rc_lowering *x, CXCursor declaration);

/* initialisers.c */

void rc_initialise(rc_lowering *x, const rc_place *place, CXType type, CXCursor initialiser);

bool rc_initialiser_is_constant(CXCursor initialiser);

/** States an object's initial values as its contents or defaults, where they are constants.
 *  A null cursor gives zeros. */
void rc_initialise_static(rc_lowering *x, rc_object *object, CXType type, CXCursor initialiser);

#endif
