/* Lowers calls: by a stated cost, by inlining the definition, or as a library function. */
#include <string.h>

#include "model/extract/module/gpu.h"

static bool is_reference(CXCursor declaration)
{
    enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(declaration)).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

void rc_lower_return(rc_lowering *x, CXCursor statement)
{
    const rc_frame *frame = x->in.frame;
    rc_cursors operands = rc_cursor_operands(x->arena, statement);
    if (frame->referent && operands.count > 0) {
        if (*frame->referent)
            rc_refuse(x, "a function that returns a reference must do so in one place");
        *frame->referent = rc_place_fix(x, rc_lower_place(x, operands.items[0]));
        rc_flow_jump(x, frame->end);
        return;
    }
    rc_operand value =
        operands.count > 0 ? rc_lower_settled(x, operands.items[0]) : (rc_operand){0};
    if (x->reach != RC_REACHABLE)
        return;
    if (frame->end) {
        if (frame->result && operands.count > 0)
            rc_store(x, frame->result, frame->result->object->type, RC_OP_NONE, value);
        rc_flow_jump(x, frame->end);
        return;
    }
    if (x->in.in_kernel)
        rc_refuse(x, "this return leaves a parallel construct, which OpenMP does not allow");
    if (value.place && value.place->object && value.place->object->origin.scope == RC_SCOPE_LOCAL)
        rc_assume(
            x, "the returned `%s` is not counted as an output; pass it as a parameter to count it",
            value.place->object->origin.name);
    rc_emit_return(x, value.number);
}

void rc_emit_return(rc_lowering *x, const rc_expr *value)
{
    rc_stmt *stmt = rc_code_stmt(&x->code, RC_STMT_RETURN, x->line);
    if (x->code.descriptor->returns)
        stmt->value = value ? value : rc_algebra_int(x->arena, 0);
    rc_emit(x, stmt);
    x->reach = RC_JUMPED;
}

void rc_lower_body(rc_lowering *x, CXCursor function)
{
    rc_cursors children = rc_cursor_children(x->arena, function);
    rc_marks_collect(x->project, function);
    rc_annotations_prepare(x, function);
    rc_annotations_describe(x, function, false);
    if (function.kind == CXCursor_Constructor)
        rc_lower_member_initialisers(x, function);
    for (int i = 0; i < children.count; i++) {
        if (children.items[i].kind == CXCursor_CompoundStmt)
            rc_lower_statement(x, children.items[i]);
    }
}

rc_operand *rc_lower_arguments(rc_lowering *x, CXCursor call, CXCursor function)
{
    int given = clang_Cursor_getNumArguments(call), wanted = clang_Cursor_getNumArguments(function);
    int skipped = function.kind == CXCursor_CXXMethod && given > wanted; /* An operator's object. */
    given -= skipped;
    rc_operand *values = RC_NEW(x->arena, rc_operand, MAX(given, wanted));
    if (given < wanted)
        rc_refuse(x, "this call has %d arguments, but the function takes %d", given, wanted);
    for (int i = 0; i < given; i++) {
        CXCursor argument = clang_Cursor_getArgument(call, skipped + i);
        CXCursor parameter =
            i < wanted ? clang_Cursor_getArgument(function, i) : clang_getNullCursor();
        if (rc_cursor_is_defaulted(x->arena, argument) && i < wanted)
            argument = clang_Cursor_getVarDeclInitializer(parameter);
        if (i < wanted && is_reference(parameter))
            values[i].place = rc_place_fix(x, rc_lower_place(x, argument));
        else
            values[i] = rc_lower_settled(x, argument);
    }
    return values;
}

void rc_bind_parameters(rc_lowering *x, CXCursor function, const rc_operand *arguments)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function) && x->stop == RC_GOING; i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        if (is_reference(parameter)) {
            rc_bind(x, parameter, arguments[i].place ? arguments[i].place : rc_place_outside(x));
            continue;
        }
        rc_object *object =
            rc_declare(x, parameter, rc_origin_local(x, rc_cursor_name(x->arena, parameter), true));
        rc_store(x, rc_place_create(x, RC_PLACE_OBJECT, object), rc_ctype_of(parameter), RC_OP_NONE,
                 arguments[i]);
        const rc_expr *number = arguments[i].number;
        if (number && number->kind == RC_EXPR_CONSTANT && object->kind == RC_OBJECT_SCALAR &&
            !rc_cursor_writes(function, parameter))
            object->constant = rc_expr_cast(x->arena, object->variable->type, number, false);
    }
}

static void refuse_recursion(rc_lowering *x, CXCursor function, const char *name)
{
    for (const rc_frame *frame = x->in.frame; frame; frame = frame->caller) {
        if (clang_equalCursors(frame->function, function))
            rc_refuse(x,
                      "`%s` is recursive, so its cost cannot be seen; write it as a loop, or state "
                      "the cost of one call with `// roofcast: cost(%s) = 100 flops`",
                      name, name);
    }
}

rc_operand rc_inline_method(rc_lowering *x, CXCursor function, const rc_place *self,
                            const rc_operand *arguments, const rc_place **referent)
{
    rc_context outer = x->in;
    int line = x->line, born = ++x->code.clock;
    CXType type = clang_getCanonicalType(clang_getCursorResultType(function));
    rc_frame frame = {.function = function,
                      .name = rc_cursor_name(x->arena, function),
                      .caller = outer.frame,
                      .self = self,
                      .referent = type.kind == CXType_LValueReference ? referent : NULL,
                      .call_site = outer.frame->call_site * 31 + clang_hashCursor(x->at),
                      .scope_start = x->scope->len};
    refuse_recursion(x, function, frame.name);
    frame.end = rc_join_create(x, frame.name);
    if (type.kind != CXType_Void && !frame.referent)
        frame.result =
            rc_place_create(x, RC_PLACE_OBJECT,
                            rc_object_create(x, rc_origin_local(x, frame.name, true), type, NULL));

    GPtrArray *whole = rc_arena_pointers(x->arena);
    x->in.out = whole;
    x->in.frame = &frame;
    x->in.labels = NULL;
    rc_bind_parameters(x, function, arguments);
    rc_begin_list(x);
    rc_lower_body(x, function);
    rc_flow_block(x, frame.end, rc_end_list(x, whole));
    x->in = outer;
    x->line = line;
    g_array_set_size(x->scope, MIN(frame.scope_start, x->scope->len));

    rc_stmts stmts = rc_code_list(&x->code, whole);
    if (frame.referent) {
        rc_code_append(outer.out, stmts);
        return rc_load(x, *referent, rc_ctype_inner(type));
    }
    rc_operand result =
        frame.result && x->reach == RC_REACHABLE ? rc_load(x, frame.result, type) : (rc_operand){0};
    const rc_expr *folded =
        result.number && result.number->variable && !result.imaginary
            ? rc_code_fold(&x->code, stmts, result.number->variable, born, outer.out)
            : NULL;
    if (!folded)
        rc_code_append(outer.out, stmts);
    return folded ? (rc_operand){.number = folded} : result;
}

static rc_operand lower_opaque(rc_lowering *x, CXCursor call, rc_opaque *opaque)
{
    GPtrArray *numbers = rc_arena_pointers(x->arena), *opaques = x->code.descriptor->opaques;
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++) {
        rc_operand value = rc_lower_settled(x, clang_Cursor_getArgument(call, i));
        if (value.number)
            g_ptr_array_add(numbers, (void *)value.number);
        else if (value.place && value.place->kind != RC_PLACE_OUTSIDE)
            rc_assume(x, "what %s reads and writes through pointers is covered by its stated cost",
                      opaque->name);
    }
    bool has_value = rc_ctype_number(rc_ctype_of(call), &opaque->type);
    if (!has_value && rc_ctype_of(call).kind != CXType_Void)
        rc_refuse(x, "a stated cost serves only for a function that returns a number or nothing");
    if (!g_ptr_array_find(opaques, opaque, NULL))
        g_ptr_array_add(opaques, opaque);
    return (rc_operand){.number =
                            rc_expr_opaque(x->arena, opaque, (const rc_expr *const *)numbers->pdata,
                                           (int)numbers->len)};
}

/* A call through a pointer is followed where the pointer's target is known. */
static CXCursor callee_of(rc_lowering *x, CXCursor call)
{
    CXCursor callee = clang_getCursorReferenced(call);
    if (callee.kind == CXCursor_FunctionDecl)
        return callee;
    rc_cursors operands = rc_cursor_operands(x->arena, call);
    const rc_place *target = operands.count > 0 ? rc_lower_value(x, operands.items[0]).place : NULL;
    target = rc_place_resolve(x, target, false);
    return target->kind == RC_PLACE_FUNCTION ? target->function : callee;
}

static bool lower_by_name(rc_lowering *x, CXCursor call, CXCursor callee, rc_operand *out)
{
    const char *name = rc_cursor_name(x->arena, callee);
    if (rc_lower_port_helper(x, call, name, out) || rc_lower_device_call(x, call, name, out))
        return true;
    return !rc_cursor_is_users(callee) &&
           (rc_lower_library(x, call, name, out) || rc_lower_environment(x, call, name, out) ||
            rc_lower_complex_call(x, call, name, out) || rc_lower_cuda_call(x, call, name, out) ||
            rc_lower_opencl_call(x, call, name, out));
}

rc_operand rc_lower_call(rc_lowering *x, CXCursor call, const rc_place **referent)
{
    rc_operand result = {0};
    const rc_place *unused = NULL;
    referent = referent ? referent : &unused;
    if (rc_lower_class_call(x, call, &result, referent))
        return result;

    CXCursor callee = callee_of(x, call), definition = clang_getNullCursor();
    const char *name = rc_cursor_name(x->arena, callee);
    rc_opaque *opaque = g_hash_table_lookup(x->costs, name);
    if (opaque)
        return lower_opaque(x, call, opaque);
    bool is_function = callee.kind == CXCursor_FunctionDecl;
    if (is_function && lower_by_name(x, call, callee, &result))
        return result;
    if (is_function && x->stop == RC_GOING &&
        rc_project_definition(x->project, callee, &definition, x->err) != RC_OK)
        x->stop = RC_STOP_REFUSED;

    if (clang_Cursor_isNull(definition))
        rc_refuse(x,
                  "the cost of calling `%s` cannot be seen; include its source, list that in "
                  "compile_commands.json, or state it with `// roofcast: cost(%s) = 20 flops` "
                  "(or `50 ns`)",
                  name, name);
    else if (x->project->language == RC_LANGUAGE_CUDA &&
             rc_project_is_kernel(x->project, definition))
        rc_launch_call(x, call, definition);
    else
        result = rc_inline_method(x, definition, NULL, rc_lower_arguments(x, call, definition),
                                  referent);
    return result;
}
