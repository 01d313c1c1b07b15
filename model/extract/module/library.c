/* Lowers calls to the C library's mathematics and memory. */
#include <math.h>
#include <string.h>

#include "model/extract/module/lower.h"

const rc_expr *rc_number_argument(rc_lowering *x, CXCursor call, int position)
{
    return rc_lower_number(x, clang_Cursor_getArgument(call, position));
}

const rc_place *rc_pointer_argument(rc_lowering *x, CXCursor call, int position)
{
    return rc_place_resolve(x, rc_lower_value(x, clang_Cursor_getArgument(call, position)).place,
                            true);
}

/* Tells apart the calls of one allocating helper. */
static unsigned allocation_site(const rc_lowering *x)
{
    return clang_hashCursor(x->at) ^ (unsigned)x->in.frame->call_site;
}

const rc_place *rc_allocate(rc_lowering *x, const rc_expr *bytes, bool zeroed)
{
    rc_object *object = RC_NEW(x->arena, rc_object, 1);
    *object = (rc_object){.kind = RC_OBJECT_UNTYPED,
                          .origin = rc_origin_local(x, "allocated", false),
                          .bytes = rc_pin(x, bytes),
                          .zeroed = zeroed};
    object->origin.is_anonymous = true;
    object->origin.key = rc_arena_printf(x->arena, "allocation %u", allocation_site(x));
    rc_assume(x, "allocating and freeing memory take no time");
    return rc_place_create(x, RC_PLACE_OBJECT, object);
}

static rc_operand lower_malloc(rc_lowering *x, CXCursor call)
{
    return (rc_operand){.place = rc_allocate(x, rc_number_argument(x, call, 0), false)};
}

static rc_operand lower_aligned_alloc(rc_lowering *x, CXCursor call)
{
    return (rc_operand){.place = rc_allocate(x, rc_number_argument(x, call, 1), false)};
}

static rc_operand lower_calloc(rc_lowering *x, CXCursor call)
{
    const rc_expr *count = rc_expr_cast(x->arena, RC_U64, rc_number_argument(x, call, 0), false);
    const rc_expr *bytes =
        rc_expr_binary(x->arena, RC_OP_MULTIPLY, count, rc_number_argument(x, call, 1));
    return (rc_operand){.place = rc_allocate(x, bytes, true)};
}

void rc_allocate_into(rc_lowering *x, const rc_place *pointer, const rc_place *memory)
{
    if (pointer->object && pointer->object->kind == RC_OBJECT_POINTER)
        rc_store(x, pointer, pointer->object->type, RC_OP_NONE, (rc_operand){.place = memory});
    else
        rc_refuse(
            x, "the allocation must go to a pointer variable; assign it to its place afterwards");
}

static rc_operand lower_posix_memalign(rc_lowering *x, CXCursor call)
{
    const rc_place *pointer = rc_pointer_argument(x, call, 0);
    rc_allocate_into(x, pointer, rc_allocate(x, rc_number_argument(x, call, 2), false));
    return (rc_operand){.number = rc_algebra_int(x->arena, 0)};
}

/* The array keeps its identity, and its extent is found from its subscripts. */
static rc_operand lower_realloc(rc_lowering *x, CXCursor call)
{
    const rc_place *old =
        rc_place_resolve(x, rc_lower_value(x, clang_Cursor_getArgument(call, 0)).place, false);
    const rc_expr *bytes = rc_number_argument(x, call, 1);
    if (!old->object)
        return (rc_operand){.place = rc_allocate(x, bytes, false)};
    if (old->object->kind == RC_OBJECT_ARRAY)
        old->object->variable->shape[0] = rc_unknown_length(x);
    else
        rc_object_needs_array(x, old->object, "it is reallocated");
    rc_assume(x, "realloc moves no data");
    return (rc_operand){.place = old};
}

/* Descends to the first number or record at a place; false if no such thing is there. */
static bool first_element(rc_lowering *x, const rc_place **place, CXType *type)
{
    if ((*place)->object->kind == RC_OBJECT_TABLE)
        *place = rc_place_decay(x, *place);
    const rc_object *object = (*place)->object;
    *type = object->type;
    if ((*place)->member) {
        rc_place *first = rc_place_copy(x, *place);
        first->view.count = 0;
        *type = rc_ctype_element(first->member_type, &(int){0});
        *place = first;
        return true;
    }
    if (object->kind == RC_OBJECT_ARRAY && object->variable->pointer_rows)
        return (*place)->axis == object->variable->rank - 1;
    if (object->kind == RC_OBJECT_ARRAY)
        *place = rc_place_convert(x, *place, *type, NULL, true);
    return object->kind != RC_OBJECT_UNTYPED;
}

static const rc_expr *filled_value(rc_lowering *x, const rc_expr *byte, CXType type)
{
    rc_type number = RC_F64;
    if (rc_ctype_number(type, &number) && rc_type_bytes(number) == 1)
        return byte;
    if (byte->kind != RC_EXPR_CONSTANT || rc_type_is_real(number)) {
        rc_refuse(x, "memset fills these elements with a byte other than 0; write it as a loop");
        return byte;
    }
    uint64_t repeated = (byte->value.integer & 0xff) * 0x0101010101010101U;
    return rc_expr_cast(x->arena, number, rc_expr_integer(x->arena, RC_U64, (int64_t)repeated),
                        false);
}

static bool have_same_layout(CXType a, CXType b)
{
    rc_type first = RC_I32, second = RC_I32;
    if (rc_ctype_number(a, &first) && rc_ctype_number(b, &second))
        return rc_type_bytes(first) == rc_type_bytes(second) &&
               rc_type_is_real(first) == rc_type_is_real(second);
    return clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

rc_stmt *rc_copy_bytes(rc_lowering *x, const rc_place *to, const rc_place *from,
                       const rc_expr *fill, const rc_expr *bytes)
{
    CXType type, from_type;
    if (!to->object || rc_object_is_outside(to->object) || (from && !from->object))
        return NULL;
    if (!from && to->object->kind == RC_OBJECT_UNTYPED && rc_algebra_is(fill, 0)) {
        to->object->zeroed = true;
        return NULL;
    }
    if (!first_element(x, &to, &type) ||
        (from && (!first_element(x, &from, &from_type) || !have_same_layout(type, from_type)))) {
        rc_refuse(x, "this copies or sets bytes across types or rows of `%s`; write it as a loop",
                  to->object->origin.name);
        return NULL;
    }
    const rc_expr *count =
        rc_algebra_quotient(x->arena, bytes, rc_algebra_int(x->arena, clang_Type_getSizeOf(type)));
    for (int side = 0; side < 2; side++) {
        const rc_place *place = side ? to : from;
        if (place && place->member &&
            (bytes->kind != RC_EXPR_CONSTANT ||
             bytes->value.integer > clang_Type_getSizeOf(place->member_type)))
            rc_refuse(x, "this copies or sets bytes beyond the member `%s`; write it as a loop",
                      place->member);
    }
    if (!from && fill && !rc_algebra_is(fill, 0)) {
        rc_origin origin = rc_origin_local(x, "fill", true);
        rc_place *source =
            rc_place_create(x, RC_PLACE_OBJECT, rc_object_create(x, origin, type, NULL));
        rc_store(x, source, type, RC_OP_NONE, (rc_operand){.number = filled_value(x, fill, type)});
        source->repeated = true;
        from = source;
    }
    return rc_copy_many(x, to, from, type, count);
}

static rc_operand lower_memset(rc_lowering *x, CXCursor call)
{
    const rc_place *to = rc_pointer_argument(x, call, 0);
    const rc_expr *fill = rc_number_argument(x, call, 1);
    rc_copy_bytes(x, to, NULL, fill, rc_number_argument(x, call, 2));
    return (rc_operand){.place = to};
}

static rc_operand lower_bzero(rc_lowering *x, CXCursor call)
{
    const rc_place *to = rc_pointer_argument(x, call, 0);
    rc_copy_bytes(x, to, NULL, rc_algebra_int(x->arena, 0), rc_number_argument(x, call, 1));
    return (rc_operand){0};
}

static rc_operand lower_memcpy(rc_lowering *x, CXCursor call)
{
    const rc_place *to = rc_pointer_argument(x, call, 0), *from = rc_pointer_argument(x, call, 1);
    if (to->object && to->object == from->object)
        rc_assume(x, "line %d: a copy within one array runs upwards", x->line);
    rc_copy_bytes(x, to, from, NULL, rc_number_argument(x, call, 2));
    return (rc_operand){.place = to};
}

static rc_operand lower_first_argument(rc_lowering *x, CXCursor call)
{
    return rc_lower_value(x, clang_Cursor_getArgument(call, 0));
}

static rc_operand lower_infinity(rc_lowering *x, CXCursor call)
{
    rc_type type = RC_F64;
    rc_ctype_number(rc_ctype_of(call), &type);
    return (rc_operand){.number = rc_expr_real(x->arena, type, INFINITY)};
}

static rc_operand lower_nan(rc_lowering *x, CXCursor call)
{
    return (rc_operand){.number =
                            rc_expr_real(x->arena, lower_infinity(x, call).number->type, NAN)};
}

static rc_operand lower_isnan(rc_lowering *x, CXCursor call)
{
    const rc_expr *value = rc_emit_temporary(x, "value", rc_number_argument(x, call, 0));
    return (rc_operand){.number = rc_expr_binary(x->arena, RC_OP_NOT_EQUAL, value, value)};
}

static rc_operand compare_with_infinity(rc_lowering *x, CXCursor call, rc_operator op)
{
    rc_type type = RC_F64;
    const rc_builtin *fabs_builtin = rc_builtin_find("fabs", &type);
    const rc_expr *value = rc_number_argument(x, call, 0);
    type = rc_type_is_real(value->type) ? value->type : type;
    return (rc_operand){.number = rc_expr_binary(x->arena, op,
                                                 rc_expr_call(x->arena, fabs_builtin, type, &value),
                                                 rc_expr_real(x->arena, type, INFINITY))};
}

static rc_operand lower_isinf(rc_lowering *x, CXCursor call)
{
    return compare_with_infinity(x, call, RC_OP_EQUAL);
}

static rc_operand lower_isfinite(rc_lowering *x, CXCursor call)
{
    return compare_with_infinity(x, call, RC_OP_LESS);
}

static rc_operand lower_sincos(rc_lowering *x, CXCursor call)
{
    const rc_expr *angle = rc_emit_temporary(x, "angle", rc_number_argument(x, call, 0));
    for (int i = 1; i <= 2; i++) {
        CXType type = rc_ctype_inner(rc_ctype_of(clang_Cursor_getArgument(call, i)));
        rc_type number = RC_F64;
        const rc_builtin *builtin = rc_builtin_find(i == 1 ? "sin" : "cos", &number);
        rc_ctype_number(type, &number);
        rc_store(x, rc_pointer_argument(x, call, i), type, RC_OP_NONE,
                 (rc_operand){.number = rc_expr_call(x->arena, builtin, number, &angle)});
    }
    return (rc_operand){0};
}

static const rc_expr *real_function(rc_lowering *x, const char *name, rc_type type,
                                    const rc_expr *value)
{
    rc_type implied = RC_F64;
    const rc_builtin *builtin = rc_builtin_find(name, &implied);
    return rc_expr_call(x->arena, builtin, rc_type_is_real(type) ? type : implied, &value);
}

static rc_operand lower_rounding(rc_lowering *x, CXCursor call)
{
    const rc_expr *value = rc_number_argument(x, call, 0);
    const char *name = strstr(rc_cursor_name(x->arena, call), "rint") ? "rint" : "round";
    return (rc_operand){.number = rc_expr_cast(x->arena, RC_I64,
                                               real_function(x, name, value->type, value), false)};
}

static rc_operand lower_scaling(rc_lowering *x, CXCursor call)
{
    const rc_expr *value = rc_number_argument(x, call, 0);
    return (rc_operand){.number = rc_expr_binary(
                            x->arena, RC_OP_MULTIPLY, value,
                            real_function(x, "exp2", value->type, rc_number_argument(x, call, 1)))};
}

static rc_operand lower_thread_number(rc_lowering *x, CXCursor call)
{
    (void)call;
    return (rc_operand){.number = rc_openmp_thread(x)};
}

static rc_operand lower_team_size(rc_lowering *x, CXCursor call)
{
    (void)call;
    return (rc_operand){.number = rc_openmp_team(x, false)};
}

static rc_operand lower_largest_team(rc_lowering *x, CXCursor call)
{
    (void)call;
    return (rc_operand){.number = rc_openmp_team(x, true)};
}

static const rc_library_function functions[] = {
    {"malloc valloc alloca _mm_malloc mkl_malloc", 1, lower_malloc},
    {"aligned_alloc memalign", 2, lower_aligned_alloc},
    {"calloc", 2, lower_calloc},
    {"realloc", 2, lower_realloc},
    {"posix_memalign", 3, lower_posix_memalign},
    {"memset", 3, lower_memset},
    {"bzero", 2, lower_bzero},
    {"memcpy memmove", 3, lower_memcpy},
    {"expect assume_aligned", 1, lower_first_argument},
    {"inf inff huge_val huge_valf", 0, lower_infinity},
    {"nan nanf", 0, lower_nan},
    {"isnan", 1, lower_isnan},
    {"isinf isinf_sign", 1, lower_isinf},
    {"isfinite", 1, lower_isfinite},
    {"sincos sincosf", 3, lower_sincos},
    {"lround lroundf llround llroundf lrint lrintf llrint llrintf", 1, lower_rounding},
    {"ldexp ldexpf scalbn scalbnf", 2, lower_scaling},
    {"omp_get_thread_num", 0, lower_thread_number},
    {"omp_get_num_threads", 0, lower_team_size},
    {"omp_get_max_threads omp_get_num_procs", 0, lower_largest_team},
    {0},
};

bool rc_lower_listed(rc_lowering *x, CXCursor call, const char *name,
                     const rc_library_function *list, rc_operand *out)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    size_t length = strlen(name);
    for (; list->names && length > 0; list++) {
        for (const char *at = strstr(list->names, name); at; at = strstr(at + 1, name)) {
            if ((at == list->names || at[-1] == ' ') && (at[length] == ' ' || !at[length]) &&
                clang_Cursor_getNumArguments(call) >= list->arity) {
                *out = list->lower(x, call);
                return true;
            }
        }
    }
    return false;
}

bool rc_lower_mathematics(rc_lowering *x, CXCursor call, const char *name, rc_operand *out)
{
    rc_type type = RC_F64, declared = RC_F64;
    /* <tgmath.h> wraps each function in overloads. */
    if (g_str_has_prefix(name, "__tg_") && clang_Cursor_getNumArguments(call) > 0 &&
        rc_ctype_of(clang_Cursor_getArgument(call, 0)).kind != CXType_Complex)
        name += strlen("__tg_");
    const rc_builtin *builtin = rc_builtin_find(name, &type);
    if (!builtin || clang_Cursor_getNumArguments(call) != builtin->arity)
        return false;
    /* Overloaded functions have the precision of their result. */
    if (!builtin->integral && rc_ctype_number(rc_ctype_of(call), &declared) &&
        rc_type_is_real(declared))
        type = declared;
    const rc_expr *arguments[RC_MAX_ARITY] = {0};
    bool known = true;
    for (int i = 0; i < builtin->arity; i++) {
        arguments[i] = rc_lower_value(x, clang_Cursor_getArgument(call, i)).number;
        known &= arguments[i] != NULL;
    }
    *out = (rc_operand){.number = known ? rc_expr_call(x->arena, builtin, type, arguments) : NULL};
    return true;
}

bool rc_lower_library(rc_lowering *x, CXCursor call, const char *name, rc_operand *out)
{
    return rc_lower_listed(x, call, name, functions, out) || rc_lower_random(x, call, name, out) ||
           rc_lower_mathematics(x, call, name, out);
}
