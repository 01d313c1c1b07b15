/* Tells the format of a file of recorded runs, and reads it. */
#include <string.h>

#include "model/support/file.h"
#include "validation/scale/formats.h"
#include "validation/scale/journal.h"

static const size_t JSON_FLAGS = JSON_DECODE_INT_AS_REAL;

/* jansson takes up to 100 bytes for each of these marks, so they are counted first. */
static rc_status check_json_size(const char *start, const char *end, rc_error *err)
{
    static const size_t most_marks = 1500000;
    size_t marks = 0;
    for (const char *at = start; at < end; at++)
        marks += *at == ',' || *at == '[' || *at == '{';
    if (marks > most_marks)
        return RC_FAIL(err, RC_EINVAL, "more than the limit of %zu values in one JSON document",
                       most_marks);
    return RC_OK;
}

/* JSON Lines are read one at a time. */
static const char *end_of_first_json(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return end > text && end[-1] == '}' ? end : end + strlen(end);
}

rc_status rc_json_lines(const char *text, rc_line_fn *receive, void *context, bool *torn,
                        rc_error *err)
{
    static const int most_lines = 250000;
    int lines = 0, number = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    if (lines > most_lines)
        return RC_FAIL(err, RC_EINVAL, "more than the limit of %d lines of JSON", most_lines);
    for (const char *line = text, *end = text; *end; line = end + 1) {
        end = strchrnul(line, '\n');
        number++;
        if (line + strspn(line, " \t") == end)
            continue;
        if (check_json_size(line, end, err) != RC_OK)
            return RC_FAIL(err, RC_EINVAL, "line %d: %s", number, err->message);
        json_error_t syntax;
        g_autoptr(json_t) object = json_loadb(line, (size_t)(end - line), JSON_FLAGS, &syntax);
        if (!object && torn && !*end) {
            *torn = true;
            break;
        }
        if (!json_is_object(object))
            return RC_FAIL(err, RC_EINVAL, "line %d: %s", number,
                           object ? "expected a JSON object" : syntax.text);
        rc_status status = receive(object, context, err);
        if (status != RC_OK)
            return RC_FAIL(err, status, "line %d: %s", number, err->message);
    }
    return RC_OK;
}

static rc_status unknown_format(rc_error *err)
{
    return RC_FAIL(err, RC_EINVAL,
                   "expected runs saved by `roofcast scale -o`, PaScal's JSON, Extra-P's text or "
                   "JSON Lines, or hyperfine's --export-json");
}

static rc_status read_text(rc_sweep *sweep, const char *text,
                           const rc_scaling_read_options *options, rc_error *err)
{
    g_autoptr(rc_points) points = rc_points_create();
    char opening = text[strspn(text, " \t\n")];
    bool is_json = opening == '{' || opening == '[';
    if (is_json && check_json_size(text, end_of_first_json(text), err) != RC_OK)
        return RC_EINVAL;
    json_error_t syntax = {0};
    g_autoptr(json_t) first =
        is_json ? json_loads(text, JSON_FLAGS | JSON_DISABLE_EOF_CHECK, &syntax) : NULL;
    if (is_json && !first)
        return RC_FAIL(err, RC_EINVAL, "line %d, column %d: %s", syntax.line, syntax.column,
                       syntax.text);
    if (json_object_get(first, RC_JOURNAL_KEY))
        return rc_journal_read(sweep, text, err);

    const char *rest = text + syntax.position;
    rc_status status;
    if (json_object_get(first, "params"))
        status = rc_read_extrap_lines(points, text, err);
    else if (!is_json && strcasestr(text, "PARAMETER"))
        status = rc_read_extrap_text(points, text, err);
    else if (is_json && rest[strspn(rest, " \t\n")])
        status = RC_FAIL(err, RC_EINVAL, "line %d: more follows the end of the JSON", syntax.line);
    else if (json_is_array(first))
        return rc_read_pascal_viewer(sweep, first, err);
    else if (json_object_get(first, "config"))
        return rc_read_pascal_analyzer(sweep, first, err);
    else if (json_object_get(first, "results") && !json_object_get(first, "schema"))
        status = rc_read_hyperfine(points, first, err);
    else
        status = unknown_format(err);
    return status == RC_OK ? rc_points_to_sweep(points, options, sweep, err) : status;
}

rc_status rc_scaling_load(const char *path, const rc_scaling_read_options *options,
                          rc_scaling **out, rc_error *err)
{
    static const rc_scaling_read_options defaults = {0};
    g_autofree char *text = NULL;
    rc_status status = rc_file_read(path, RC_SWEEP_MAX_BYTES, &text, err);
    if (status != RC_OK)
        return status;
    g_autofree char *title = rc_file_stem(path);
    g_autoptr(rc_sweep) sweep = rc_sweep_create(title);
    rc_error why;
    status = read_text(sweep, text, options ? options : &defaults, &why);
    if (status == RC_OK)
        status = rc_sweep_finish(&sweep, out, &why);
    return status == RC_OK ? RC_OK : RC_FAIL(err, status, "%s: %s", path, why.message);
}
