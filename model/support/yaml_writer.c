/* Writes a YAML document through libyaml. */
#include "model/support/yaml_writer.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <yaml.h>

#include "model/support/number.h"

struct rc_yaml_writer {
    yaml_emitter_t emitter;
    GString *text;
};

static int append(void *text, unsigned char *bytes, size_t count)
{
    g_string_append_len(text, (const char *)bytes, (gssize)count);
    return 1;
}

/* Output goes to memory, so only unbalanced calls or exhaustion can make this fail. */
static void emit(rc_yaml_writer *writer, yaml_event_t *event)
{
    if (!yaml_emitter_emit(&writer->emitter, event))
        g_error("YAML writer: %s", writer->emitter.problem);
}

rc_yaml_writer *rc_yaml_writer_create(const char *comment, int width)
{
    rc_yaml_writer *writer = g_new0(rc_yaml_writer, 1);
    writer->text = g_string_new(comment);
    yaml_emitter_initialize(&writer->emitter);
    yaml_emitter_set_output(&writer->emitter, append, writer->text);
    yaml_emitter_set_unicode(&writer->emitter, 1);
    yaml_emitter_set_width(&writer->emitter, width > 0 ? width : -1);
    yaml_event_t event;
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    emit(writer, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1);
    emit(writer, &event);
    return writer;
}

char *rc_yaml_writer_finish(rc_yaml_writer *writer)
{
    yaml_event_t event;
    yaml_document_end_event_initialize(&event, 1);
    emit(writer, &event);
    yaml_emitter_delete(&writer->emitter);
    char *text = g_string_free(writer->text, FALSE);
    g_free(writer);
    return text;
}

static void put_scalar(rc_yaml_writer *writer, const char *text, yaml_scalar_style_t style)
{
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yaml_event_t event;
    yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)valid, -1, 1, 1, style);
    emit(writer, &event);
}

void rc_yaml_begin_map(rc_yaml_writer *writer, const char *key, rc_yaml_style style)
{
    put_scalar(writer, key, YAML_ANY_SCALAR_STYLE);
    yaml_event_t event;
    yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                        style == RC_YAML_FLOW ? YAML_FLOW_MAPPING_STYLE
                                                              : YAML_BLOCK_MAPPING_STYLE);
    emit(writer, &event);
}

void rc_yaml_end_map(rc_yaml_writer *writer)
{
    yaml_event_t event;
    yaml_mapping_end_event_initialize(&event);
    emit(writer, &event);
}

void rc_yaml_begin_list(rc_yaml_writer *writer, const char *key, rc_yaml_style style)
{
    put_scalar(writer, key, YAML_ANY_SCALAR_STYLE);
    yaml_event_t event;
    yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                         style == RC_YAML_FLOW ? YAML_FLOW_SEQUENCE_STYLE
                                                               : YAML_BLOCK_SEQUENCE_STYLE);
    emit(writer, &event);
}

void rc_yaml_end_list(rc_yaml_writer *writer)
{
    yaml_event_t event;
    yaml_sequence_end_event_initialize(&event);
    emit(writer, &event);
}

void rc_yaml_put_text(rc_yaml_writer *writer, const char *key, const char *text)
{
    static const char *const words[] = {"",    "~",  "null", "true", "false",
                                        "yes", "no", "on",   "off",  NULL};
    if (!text)
        return;
    g_autofree char *lower = g_ascii_strdown(text, -1);
    double number = 0;
    bool ambiguous = g_ascii_isdigit(text[0]) || g_strv_contains(words, lower) ||
                     rc_number_parse(text, &number) || strchr(text, '\n');
    put_scalar(writer, key, YAML_ANY_SCALAR_STYLE);
    put_scalar(writer, text, ambiguous ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

void rc_yaml_put_plain(rc_yaml_writer *writer, const char *key, const char *text)
{
    put_scalar(writer, text ? key : NULL, YAML_ANY_SCALAR_STYLE);
    put_scalar(writer, text, YAML_ANY_SCALAR_STYLE);
}

void rc_yaml_put_number(rc_yaml_writer *writer, const char *key, double value, int digits)
{
    rc_number_text number = rc_number_format(value, digits);
    g_autoptr(GString) text = g_string_new(isfinite(value) ? number.text : "null");
    /* YAML 1.1 readers take 1e+06 for text, but 1.0e+06 for a number. */
    if (!strchr(text->str, '.'))
        g_string_replace(text, "e", ".0e", 1);
    rc_yaml_put_plain(writer, key, text->str);
}
