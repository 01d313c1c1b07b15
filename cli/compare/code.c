/* Measures the size of generated C-like code. */
#include <string.h>

#include "cli/compare/survey.h"

/* Returns the closing quote, or the end of the line or the text. */
static const char *end_of_string(const char *c)
{
    for (c++; *c && *c != '"' && *c != '\n'; c++)
        c += c[0] == '\\' && c[1];
    return c;
}

cli_code_size cli_code_size_of(const char *source)
{
    cli_code_size size = {0};
    bool has_code = false;
    const char *quoted_until = source;
    for (const char *c = source; *c; c++) {
        bool quoted = c < quoted_until;
        if (!quoted && c[0] == '/' && c[1] == '*') {
            const char *end = strstr(c + 2, "*/");
            if (!end)
                break;
            has_code &= !memchr(c, '\n', (size_t)(end - c));
            c = end + 1;
        } else if (!quoted && c[0] == '/' && c[1] == '/') {
            c += strcspn(c, "\n") - 1;
        } else if (*c == '\n') {
            has_code = false;
        } else if (!g_ascii_isspace(*c)) {
            if (!quoted && *c == '"')
                quoted_until = end_of_string(c) + 1;
            size.lines += !has_code;
            size.characters++;
            has_code = true;
        }
    }
    return size;
}
