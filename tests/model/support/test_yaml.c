/* The YAML tree, its binder and its writer. */
#include <math.h>

#include "model/support/yaml_bind.h"
#include "model/support/yaml_writer.h"
#include "tests/support/check.h"

typedef struct {
    const char *name;
    double size;
    int count, colour;
    bool shown;
} thing;

static const char *const colours[] = {"red", "green", NULL};

static const rc_yaml_field fields[] = {
    RC_FIELD(thing, name, rc_bind_text, .required = true),
    RC_FIELD(thing, size, rc_bind_number),
    RC_FIELD(thing, count, rc_bind_count),
    RC_FIELD(thing, colour, rc_bind_choice, .detail = colours),
    RC_FIELD(thing, shown, rc_bind_bool),
    {0},
};

static int create_arena(void **state)
{
    *state = rc_arena_create();
    return 0;
}

static int destroy_arena(void **state)
{
    rc_arena_destroy(*state);
    return 0;
}

static rc_status read_thing(rc_arena *arena, const char *text, thing *out, rc_error *err)
{
    const rc_node *root = NULL;
    rc_status status = rc_yaml_parse(arena, "t.yaml", text, &root, err);
    return status == RC_OK ? rc_yaml_bind(root, fields, out, NULL, err) : status;
}

static void expect_refusal(rc_arena *arena, const char *text, const char *message)
{
    rc_error err;
    assert_int_equal(read_thing(arena, text, &(thing){0}, &err), RC_EINVAL);
    assert_contains(err.message, message);
}

static void binds_each_kind_of_value(void **state)
{
    thing found = {0};
    rc_error err;
    assert_ok(
        read_thing(
            *state,
            "\xef\xbb\xbfname: Café\r\nsize: 1e6\r\ncount: 2e3\r\ncolour: Green\r\nshown: true\r\n",
            &found, &err),
        err);
    assert_string_equal(found.name, "Café");
    assert_near(found.size, 1e6, 0);
    assert_int_equal(found.count, 2000);
    assert_int_equal(found.colour, 1);
    assert_true(found.shown);
}

static void names_the_place_and_cause_of_each_fault(void **state)
{
    static const char *const cases[][2] = {
        {"name: a\nsize: 1,5\n", "t.yaml:2:7: size: expected a number with a decimal point"},
        {"{name: a, size: 1,5}", "t.yaml:1:19: stray \"5\" after a comma"},
        {"name: a\nsize: .nan\n", "t.yaml:2:7: size: expected a number"},
        {"name: a\nsize: [1]\n", "got a list"},
        {"name: a\ncount: 4.7\n",
         "t.yaml:2:8: count: expected a whole number, 0 or more, got \"4.7\""},
        {"name: a\nszie: 1\n", "t.yaml:2:1: unknown key \"szie\"; did you mean \"size\"?"},
        {"name: a\nsize: 1\nsize: 2\n", "t.yaml:3:1: repeated key \"size\", first given on line 2"},
        {"name: a\ncolour: blue\n", "expected one of red, green"},
        {"size: 1\n", "the key \"name\" is missing"},
        {"name: a\n\tsize: 1\n", "indent with spaces"},
        {"name: [a\n", "t.yaml:2:1: not valid YAML"},
        {"name: a\nsize: \x01\n", "t.yaml:2: not valid YAML"},
        {"name: a\n---\nname: b\n", "t.yaml:3:1: a second YAML document"},
        {"name: &a [*a]\n", "the alias *a has no finished anchor"},
        {"name: a\nsize:\u00a01\ncount: 1\n", "no-break spaces"},
        {"# nothing\n", "t.yaml:1: the file is empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_refusal(*state, cases[i][0], cases[i][1]);
}

static void an_alias_stands_for_its_anchor(void **state)
{
    thing found = {0};
    rc_error err;
    assert_ok(read_thing(*state, "name: a\nsize: &n 12\ncount: *n\n---\n", &found, &err), err);
    assert_int_equal(found.count, 12);
}

static void refuses_deep_nesting_and_exploding_aliases(void **state)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    expect_refusal(*state, deep, "nested deeper than the limit");
    g_autoptr(GString) wide = g_string_new("a0: &a0 [1, 1]\n");
    g_autoptr(GString) tall = g_string_new("a0: &a0 [1]\n");
    for (int i = 1; i < 200; i++) {
        g_string_append_printf(wide, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
        g_string_append_printf(tall, "a%d: &a%d [*a%d]\n", i, i, i - 1);
    }
    expect_refusal(*state, wide->str, "with aliases expanded");
    expect_refusal(*state, tall->str, "nested deeper than the limit");
}

static void written_text_stays_text(void **state)
{
    static const char *const texts[] = {"1e6", "true", "", "a: b # c", "two\nlines", "*é", "null"};
    rc_yaml_writer *writer = rc_yaml_writer_create("# top\n", 0);
    rc_yaml_begin_list(writer, NULL, RC_YAML_BLOCK);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        rc_yaml_put_text(writer, NULL, texts[i]);
    rc_yaml_begin_map(writer, NULL, RC_YAML_FLOW);
    rc_yaml_put_number(writer, "big", 1e21, 0);
    rc_yaml_put_number(writer, "unknown", NAN, 0);
    rc_yaml_end_map(writer);
    rc_yaml_end_list(writer);
    g_autofree char *yaml = rc_yaml_writer_finish(writer);
    assert_contains(yaml, "- {big: 1.0e+21, unknown: null}\n");
    const rc_node *root = NULL;
    rc_error err;
    assert_ok(rc_yaml_parse(*state, "t.yaml", yaml, &root, &err), err);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_string_equal(root->items[i]->text, texts[i]);
        assert_true(root->items[i]->quoted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binds_each_kind_of_value),
        cmocka_unit_test(names_the_place_and_cause_of_each_fault),
        cmocka_unit_test(an_alias_stands_for_its_anchor),
        cmocka_unit_test(refuses_deep_nesting_and_exploding_aliases),
        cmocka_unit_test(written_text_stays_text),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
