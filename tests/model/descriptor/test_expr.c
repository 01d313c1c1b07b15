/* Expressions: C's conversions, their values, and their text. */
#include <math.h>

#include "model/descriptor/evaluate.h"
#include "model/descriptor/parse.h"
#include "model/descriptor/print.h"
#include "model/descriptor/value.h"
#include "model/support/random.h"
#include "tests/support/check.h"
#include "tests/support/descriptors.h"

static rc_descriptor *scalars(void)
{
    return descriptor_from(
        "parameters: [int i, uint u, long l, ulong z, uchar b, float f, double d]\nsteps:\n");
}

static const rc_value values[] = {{.integer = -7}, {.integer = 3},   {.integer = INT64_C(1) << 40},
                                  {.integer = 5},  {.integer = 200}, {.real = 1.5},
                                  {.real = 0.1}};

static const rc_expr *parsed(rc_descriptor *descriptor, const char *text, rc_syntax syntax)
{
    const rc_expr *expr = NULL;
    rc_error err;
    assert_ok(rc_expr_parse(descriptor, text, (rc_text_place){.file = text}, syntax, &expr, &err),
              err);
    return expr;
}

static double value_of(const rc_expr *expr)
{
    return rc_value_to_double(rc_evaluate(&(rc_evaluation){.values = values}, expr), expr->type);
}

static void types_and_values_are_those_of_c(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        rc_type type;
        double value;
    } cases[] = {
        {"i / 2", RC_I32, -3},
        {"i % 4", RC_I32, -3},
        {"i >> 1", RC_I32, -4},
        {"i + u", RC_U32, 4294967292.0},
        {"i < u", RC_I32, 0},
        {"i < (long)u", RC_I32, 1},
        {"u * l", RC_I64, 0x3p40},
        {"z - 6 > 0", RC_I32, 1},
        {"b + b", RC_I32, 400},
        {"(uchar)(b + b)", RC_U8, 144},
        {"(char)b", RC_I8, -56},
        {"~b", RC_I32, -201},
        {"u << 31", RC_U32, 0x1p31},
        {"f * i", RC_F32, -10.5},
        {"f * 0.5", RC_F64, 0.75},
        {"(float)d", RC_F32, 0.1F},
        {"(int)-f", RC_I32, -1},
        {"i ? f : 2", RC_F32, 1.5},
        {"!d || b", RC_I32, 1},
        {"0 && 1 / 0", RC_I32, 0},
        {"1 + 2 * 3 << 1", RC_I32, 14},
        {"3000000000", RC_I64, 3e9},
        {"0xffffffff", RC_U32, 4294967295.0},
        {"fminf(f, i)", RC_F32, -7},
        {"max(i, u)", RC_U32, 4294967289.0},
        {"labs(-l)", RC_I64, 0x1p40},
        {"popcount(i)", RC_I32, 30},
        {"clz(u) + ctzl(l)", RC_I64, 70},
        {"powf(f, 2)", RC_F32, 2.25},
        {"erf(0) + rsqrt(4) + fma(2, 3, 4)", RC_F64, 10.5},
    };
    g_autoptr(rc_descriptor) descriptor = scalars();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const rc_expr *expr = parsed(descriptor, cases[i].text, RC_SYNTAX_C);
        assert_string_equal(rc_type_name(expr->type), rc_type_name(cases[i].type));
        assert_near(value_of(expr), cases[i].value, 0);
    }
}

static void formulas_compute_in_reals(G_GNUC_UNUSED void **state)
{
    g_autoptr(rc_descriptor) descriptor = scalars();
    assert_near(value_of(parsed(descriptor, "2 / 3 * u^3", RC_SYNTAX_FORMULA)), 18, 1e-15);
    assert_near(value_of(parsed(descriptor, "-2**3**2 + 1e3", RC_SYNTAX_FORMULA)), 488, 0);
    assert_near(value_of(parsed(descriptor, "abs(i / 2) + z % 2", RC_SYNTAX_FORMULA)), 4.5, 0);
    assert_near(value_of(parsed(descriptor, "as_c(i / 2) / 2", RC_SYNTAX_FORMULA)), -1.5, 0);
}

static const rc_expr *random_expr(const rc_descriptor *descriptor, uint64_t *draws, int depth)
{
    static const double constants[] = {0, 1, -1, 0.1, 255, 1e30, -0x1p31, -0x1p63, INFINITY};
    rc_arena *arena = descriptor->arena;
    uint64_t bits = rc_random_bits(1, ++*draws), choice = bits >> 8;
    rc_type type = (rc_type)((bits >> 32) % (RC_F64 + 1));
    if (depth == 0)
        return bits % 3 ? rc_expr_scalar(arena, rc_descriptor_variable(descriptor, choice % 7))
                        : rc_expr_real(arena, type, constants[choice % G_N_ELEMENTS(constants)]);
    const rc_expr *a = random_expr(descriptor, draws, depth - 1);
    const rc_expr *b = random_expr(descriptor, draws, (int)(bits >> 48) % depth);
    if (bits % 8 == 0)
        return rc_expr_select(arena, b, a, random_expr(descriptor, draws, depth - 1));
    rc_operator op = (rc_operator)(1 + choice % RC_OP_MAX);
    if (bits % 8 == 1 ||
        (rc_operator_needs_integers(op) && rc_type_is_real(rc_type_common(a->type, b->type))))
        return rc_expr_cast(arena, type, a, choice % 2);
    if (op <= RC_OP_COMPLEMENT)
        return rc_expr_unary(arena, op, a);
    return bits & 8 ? rc_expr_binary(arena, op, a, b) : rc_expr_binary(arena, op, b, a);
}

static void printed_expressions_read_back_as_the_same_tree(G_GNUC_UNUSED void **state)
{
    g_autoptr(rc_descriptor) descriptor = scalars();
    uint64_t draws = 0;
    for (int i = 0; i < 5000; i++) {
        const rc_expr *expr = random_expr(descriptor, &draws, 1 + i % 4);
        g_autofree char *text = rc_expr_text(expr);
        if (!rc_expr_equal(parsed(descriptor, text, RC_SYNTAX_C), expr))
            check_fail(__FILE__, __LINE__, "%s reads back differently", text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_and_values_are_those_of_c),
        cmocka_unit_test(formulas_compute_in_reals),
        cmocka_unit_test(printed_expressions_read_back_as_the_same_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
