/* Fills a struct from a YAML mapping, as a table of fields says. */
#include "model/support/yaml_bind.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "model/support/number.h"
#include "model/support/suggest.h"

static rc_status check_keys(const rc_node *map, const rc_yaml_field *fields, rc_error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const rc_yaml_field *field = fields; field->key; field++)
        g_ptr_array_add(names, (char *)field->key);
    for (size_t i = 0; i < map->count; i++) {
        const rc_node *key = map->keys[i];
        if (g_ptr_array_find_with_equal_func(names, key->text, g_str_equal, NULL))
            continue;
        /* Within braces, YAML splits `a: 1,5` into `a: 1` and a key `5`. */
        if (g_ascii_isdigit(key->text[0]) && rc_node_is_null(map->items[i]))
            return RC_NODE_FAIL(key, err,
                                "stray \"%.80s\" after a comma; write numbers with a decimal "
                                "point and no separators",
                                key->text);
        g_autofree char *remedy =
            rc_suggestion(key->text, (const char *const *)names->pdata, names->len);
        return RC_NODE_FAIL(key, err, "unknown key \"%.80s\"; %s", key->text, remedy);
    }
    return RC_OK;
}

rc_status rc_yaml_bind(const rc_node *map, const rc_yaml_field *fields, void *record, void *context,
                       rc_error *err)
{
    if (map->kind != RC_NODE_MAP)
        return RC_NODE_EXPECTED(map, "a mapping of `key: value` entries", err);
    rc_status status = check_keys(map, fields, err);
    for (const rc_yaml_field *field = fields; status == RC_OK && field->key; field++) {
        const rc_node *value = rc_node_get(map, field->key);
        if (value)
            status = field->bind(value, field, (char *)record + field->offset, context, err);
        else if (field->required)
            status = RC_NODE_FAIL(map, err, "the key \"%s\" is missing; add it", field->key);
    }
    return status;
}

rc_status rc_node_number(const rc_node *node, double *out, rc_error *err)
{
    if (rc_number_parse(node->text, out))
        return RC_OK;
    return RC_NODE_EXPECTED(node,
                            strchr(node->text, ',')
                                ? "a number with a decimal point and no separators, such as 1.5"
                                : "a number, such as 1.5 or 2e9",
                            err);
}

rc_status rc_bind_node(const rc_node *node, G_GNUC_UNUSED const rc_yaml_field *field, void *target,
                       G_GNUC_UNUSED void *context, G_GNUC_UNUSED rc_error *err)
{
    *(const rc_node **)target = node;
    return RC_OK;
}

rc_status rc_bind_list(const rc_node *node, const rc_yaml_field *field, void *target, void *context,
                       rc_error *err)
{
    if (node->kind != RC_NODE_LIST && !rc_node_is_null(node))
        return RC_NODE_EXPECTED(node, "a list", err);
    return rc_bind_node(node, field, target, context, err);
}

rc_status rc_bind_map(const rc_node *node, const rc_yaml_field *field, void *target, void *context,
                      rc_error *err)
{
    if (node->kind != RC_NODE_MAP && !rc_node_is_null(node))
        return RC_NODE_EXPECTED(node, "a mapping of `key: value` entries", err);
    return rc_bind_node(node, field, target, context, err);
}

rc_status rc_bind_text(const rc_node *node, G_GNUC_UNUSED const rc_yaml_field *field, void *target,
                       G_GNUC_UNUSED void *context, rc_error *err)
{
    if (node->kind != RC_NODE_SCALAR || (node->text[0] == '\0' && !node->quoted))
        return RC_NODE_EXPECTED(node, "text", err);
    *(const char **)target = node->text;
    return RC_OK;
}

rc_status rc_bind_number(const rc_node *node, G_GNUC_UNUSED const rc_yaml_field *field,
                         void *target, G_GNUC_UNUSED void *context, rc_error *err)
{
    return rc_node_number(node, target, err);
}

rc_status rc_bind_count(const rc_node *node, G_GNUC_UNUSED const rc_yaml_field *field, void *target,
                        G_GNUC_UNUSED void *context, rc_error *err)
{
    double value = 0;
    if (!rc_number_parse(node->text, &value) || value < 0 || value > INT_MAX ||
        value != floor(value))
        return RC_NODE_EXPECTED(node, "a whole number, 0 or more", err);
    *(int *)target = (int)value;
    return RC_OK;
}

rc_status rc_bind_bool(const rc_node *node, G_GNUC_UNUSED const rc_yaml_field *field, void *target,
                       G_GNUC_UNUSED void *context, rc_error *err)
{
    bool yes = g_ascii_strcasecmp(node->text, "true") == 0;
    if (!yes && g_ascii_strcasecmp(node->text, "false") != 0)
        return RC_NODE_EXPECTED(node, "true or false", err);
    *(bool *)target = yes;
    return RC_OK;
}

rc_status rc_bind_choice(const rc_node *node, const rc_yaml_field *field, void *target,
                         G_GNUC_UNUSED void *context, rc_error *err)
{
    if (node->kind != RC_NODE_SCALAR)
        return RC_NODE_EXPECTED(node, "a name", err);
    const char *const *names = field->detail;
    size_t count = 0;
    for (; names[count]; count++) {
        if (g_ascii_strcasecmp(names[count], node->text) == 0) {
            *(int *)target = (int)count;
            return RC_OK;
        }
    }
    g_autofree char *remedy = rc_suggestion(node->text, names, count);
    return RC_NODE_FAIL(node, err, "unknown value \"%.80s\"; %s", node->text, remedy);
}

rc_status rc_bind_record(const rc_node *node, const rc_yaml_field *field, void *target,
                         void *context, rc_error *err)
{
    return rc_yaml_bind(node, field->detail, target, context, err);
}
