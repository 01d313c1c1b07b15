/* Reads the `roofcast:` comments by which the user states what the source does not show. */
#include <string.h>

#include "model/descriptor/parse.h"
#include "model/descriptor/value.h"
#include "model/extract/module/lower.h"
#include "model/support/number.h"
#include "model/support/suggest.h"

typedef enum {
    STATES_TRIPS,
    STATES_ODDS,
    STATES_COST,
    STATES_EXTENT,
    STATES_VALUE, /**< An array's contents, or a scalar input's default. */
} statement_kind;

typedef struct {
    const rc_mark *mark;
    statement_kind kind;
    rc_tokens subject, value;
} annotation;

static bool is_contents(rc_tokens value)
{
    static const char *const forms[] = {"uniform", "ramp", "formula", "values", "file", NULL};
    return value.count > 1 && g_strv_contains(forms, value.items[0]) && rc_tokens_is(value, 1, "(");
}

/* Returns false if the mark is something else, or after a refusal. */
static bool parse(rc_lowering *x, const rc_mark *mark, annotation *out)
{
    static const char *const keys[] = {"trips", "odds", "cost", "extent"};
    if (mark->kind != RC_MARK_ANNOTATION || x->stop != RC_GOING)
        return false;
    int equals = rc_tokens_find(mark->tokens, 0, "=");
    *out = (annotation){mark, STATES_VALUE, rc_tokens_slice(mark->tokens, 0, equals),
                        rc_tokens_slice(mark->tokens, equals + 1, mark->tokens.count)};
    if (out->subject.count == 0 || out->value.count == 0 ||
        !rc_token_is_name(out->subject.items[0])) {
        rc_refuse_mark(x, mark,
                       "expected `name = contents`, `extent(name) = length`, `trips = count`, "
                       "`odds = probability` or `cost(function) = 20 flops` after `roofcast:`");
        return false;
    }
    bool is_call =
        rc_tokens_is(out->subject, 1, "(") && rc_tokens_is(out->subject, equals - 1, ")");
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
        if (rc_tokens_is(out->subject, 0, keys[k]) &&
            (k >= STATES_COST ? is_call : equals == 1 && !is_contents(out->value)))
            out->kind = k;
    }
    if (is_call && out->kind == STATES_VALUE) {
        g_autofree char *remedy = rc_suggestion(out->subject.items[0], keys + STATES_COST, 2);
        rc_refuse_mark(x, mark, "unknown annotation `%s`; %s", out->subject.items[0], remedy);
    }
    if (is_call)
        out->subject = rc_tokens_slice(out->subject, 2, equals - 1);
    return x->stop == RC_GOING;
}

const rc_expr *rc_annotated_value(rc_lowering *x, CXCursor statement, const char *key)
{
    const GPtrArray *marks = rc_marks_of(x->project, statement);
    annotation a;
    for (guint i = 0; marks && i < marks->len; i++) {
        if (!parse(x, marks->pdata[i], &a) || a.kind > STATES_ODDS ||
            !rc_tokens_is(a.subject, 0, key))
            continue;
        const rc_expr *value = rc_text_expression(x, a.mark, a.value, false);
        double number =
            value->kind == RC_EXPR_CONSTANT ? rc_value_to_double(value->value, value->type) : 0;
        if (number < 0 || (a.kind == STATES_ODDS && number > 1))
            rc_refuse_mark(x, a.mark, "%s must be %s", key,
                           a.kind == STATES_ODDS ? "between 0 and 1" : "at least 0");
        return value;
    }
    return NULL;
}

static void read_cost(rc_lowering *x, const annotation *a)
{
    static const struct {
        const char *name;
        double flops, time_s;
    } units[] = {{"flops", 1, 0}, {"flop", 1, 0},  {"ns", 0, 1e-9}, {"us", 0, 1e-6},
                 {"µs", 0, 1e-6}, {"ms", 0, 1e-3}, {"s", 0, 1}};
    const char *text = rc_tokens_join(x->arena, a->value);
    for (size_t u = 0; u < G_N_ELEMENTS(units) && a->subject.count == 1; u++) {
        g_autofree char *digits =
            g_strndup(text, strlen(text) - MIN(strlen(text), strlen(units[u].name)));
        double amount = 0;
        if (!g_str_has_suffix(text, units[u].name) ||
            !rc_number_parse(g_strchomp(digits), &amount) || amount < 0)
            continue;
        rc_opaque *opaque = RC_NEW(x->arena, rc_opaque, 1);
        *opaque = (rc_opaque){.name = a->subject.items[0],
                              .type = RC_I32,
                              .flops = amount * units[u].flops,
                              .time_s = amount * units[u].time_s};
        if (!g_hash_table_contains(x->costs, opaque->name))
            g_hash_table_insert(x->costs, (void *)opaque->name, opaque);
        return;
    }
    rc_refuse_mark(x, a->mark,
                   "expected `cost(function) = 20 flops`, or a time in ns, us, ms or s");
}

void rc_annotations_prepare(rc_lowering *x, CXCursor cursor)
{
    const GPtrArray *marks = rc_marks_of(x->project, cursor);
    bool is_loop = cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
                   cursor.kind == CXCursor_DoStmt;
    annotation a;
    for (guint i = 0; marks && i < marks->len; i++) {
        if (!parse(x, marks->pdata[i], &a))
            continue;
        if (a.kind == STATES_COST)
            read_cost(x, &a);
        else if (a.kind == STATES_TRIPS && !is_loop)
            rc_refuse_mark(x, a.mark, "`trips` must stand just before a loop");
        else if (a.kind == STATES_ODDS && cursor.kind != CXCursor_IfStmt)
            rc_refuse_mark(x, a.mark, "`odds` must stand just before an if");
    }
}

static rc_contents *contents_at(rc_lowering *x, const annotation *a, const rc_place *place)
{
    rc_variable *array = place->object->variable;
    for (int f = 0; place->member && f < array->field_count; f++) {
        if (strcmp(array->fields[f].name, place->member) == 0)
            return (rc_contents *)&array->fields[f].contents;
    }
    if (array->field_count > 0)
        rc_refuse_mark(x, a->mark,
                       "`%s` holds structs; name one of their numeric members, as in `%s.%s`",
                       a->subject.items[0], a->subject.items[0], array->fields[0].name);
    return &array->contents;
}

static void read_values(rc_lowering *x, const annotation *a, rc_dimensions *out)
{
    for (int from = 0; from < a->value.count && out->count < RC_MAX_RANK;) {
        int to = rc_tokens_find(a->value, from, ",");
        out->lengths[out->count++] =
            rc_text_expression(x, a->mark, rc_tokens_slice(a->value, from, to), true);
        from = to + 1;
    }
}

static const rc_place *subject_of(rc_lowering *x, const annotation *a)
{
    int at = 0;
    const rc_place *place = rc_text_place_at(x, a->mark, a->subject, &at);
    if (place && at < a->subject.count)
        rc_refuse_mark(x, a->mark, "expected a variable or a member, not `%s`",
                       rc_tokens_join(x->arena, a->subject));
    if (place && place->object->kind == RC_OBJECT_POINTER)
        place = rc_place_resolve(x, rc_pointer_load(x, place).place, false);
    if (place && (!place->object || place->object->kind == RC_OBJECT_UNTYPED))
        rc_refuse_mark(x, a->mark,
                       "`%s` points to no typed array here; put this just before the "
                       "statement that allocates or casts it",
                       a->subject.items[0]);
    return x->stop == RC_GOING ? place : NULL;
}

static void describe(rc_lowering *x, const annotation *a)
{
    const rc_place *place = subject_of(x, a);
    if (!place)
        return;
    rc_object *object = place->object;
    bool of_array =
        a->kind == STATES_EXTENT || is_contents(a->value) || object->kind != RC_OBJECT_SCALAR;
    if (of_array && object->kind != RC_OBJECT_ARRAY) {
        if (!object->guessed)
            rc_refuse_mark(x, a->mark, "`%s` is not an array",
                           rc_tokens_join(x->arena, a->subject));
        rc_object_needs_array(x, object, "an annotation describes it as one");
        return;
    }
    rc_description *said = RC_NEW(x->arena, rc_description, 1);
    *said = (rc_description){.mark = a->mark, .variable = object->variable};
    if (a->kind == STATES_VALUE && of_array) {
        const char *text = rc_text_resolve(x, a->mark, a->value, true);
        said->target = contents_at(x, a, place);
        if (x->stop == RC_GOING &&
            rc_contents_parse(x->code.descriptor, text,
                              (rc_text_place){a->mark->file, (int)a->mark->at.line, 0},
                              &said->contents, x->err) != RC_OK)
            x->stop = RC_STOP_REFUSED;
    } else {
        said->variable = object->input ? object->input : object->variable;
        read_values(x, a, &said->values);
        if (!of_array && !rc_variable_is_size(said->variable))
            rc_refuse_mark(x, a->mark, "only a parameter or a global can be given a default");
        if (said->values.count != MAX(said->variable->rank, 1))
            rc_refuse_mark(x, a->mark, "expected %d value(s) here, separated by commas",
                           MAX(said->variable->rank, 1));
    }
    g_ptr_array_add(x->described, said);
}

void rc_annotations_describe(rc_lowering *x, CXCursor cursor, bool trailing)
{
    const GPtrArray *marks = rc_marks_of(x->project, cursor);
    const rc_unit *unit = rc_project_unit_of(x->project, cursor);
    annotation a;
    for (guint i = 0; marks && i < marks->len; i++) {
        if (!parse(x, marks->pdata[i], &a) || a.kind < STATES_EXTENT ||
            a.mark->trailing != trailing)
            continue;
        /* What precedes another function is about that one, unless it names a global. */
        if (!a.mark->outside || (!x->in.frame->caller && a.subject.count > 0 &&
                                 g_hash_table_contains(unit->globals, a.subject.items[0])))
            describe(x, &a);
    }
}

static const rc_expr *in_sizes(rc_lowering *x, const rc_description *said, const rc_expr *expr)
{
    const rc_expr *settled = expr ? rc_code_unpin(&x->code, expr) : NULL;
    if (expr && !settled)
        rc_refuse_mark(x, said->mark,
                       "this annotation reads a variable that does not follow from the "
                       "function's parameters; state it in those");
    return settled;
}

/* The first annotation about a variable wins, so a caller's overrides its helpers'. */
void rc_annotations_apply(rc_lowering *x)
{
    for (guint i = x->described->len; i-- > 0;) {
        rc_description *said = x->described->pdata[i];
        if (said->target) {
            *said->target = said->contents;
            said->target->a = in_sizes(x, said, said->contents.a);
            said->target->b = in_sizes(x, said, said->contents.b);
        }
        for (int d = 0; d < said->values.count; d++) {
            const rc_expr *value = in_sizes(x, said, said->values.lengths[d]);
            if (said->variable->rank == 0)
                said->variable->initial = value;
            else
                said->variable->shape[d] = value && rc_type_is_real(value->type)
                                               ? rc_expr_cast(x->arena, RC_I64, value, false)
                                               : value;
        }
    }
}
