/* Splits directives and annotations into tokens and expands the macros in them. libclang offers no
 * preprocessor for text outside the syntax tree. */
#include "model/extract/module/tokens.h"

#include <string.h>

enum {
    MAX_MACRO_DEPTH = 32,
    MAX_EXPANSIONS = 10000
};

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

bool rc_token_is_name(const char *token)
{
    return is_name_byte(token[0]) && !g_ascii_isdigit(token[0]);
}

/* `text` ends with a zero byte. */
static size_t token_length(const char *text)
{
    static const char *const long_symbols[] = {
        "...", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##"};
    size_t length = 1;
    bool number = g_ascii_isdigit(text[0]) || (text[0] == '.' && g_ascii_isdigit(text[1]));
    if (text[0] == '"' || text[0] == '\'') {
        while (text[length] && text[length] != text[0])
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != '\0');
    }
    if (number || is_name_byte(text[0])) {
        while (is_name_byte(text[length]) ||
               (number && (text[length] == '.' || (text[length] && strchr("+-", text[length]) &&
                                                   g_ascii_tolower(text[length - 1]) == 'e'))))
            length++;
        return length;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(long_symbols); i++) {
        if (strncmp(text, long_symbols[i], strlen(long_symbols[i])) == 0)
            return strlen(long_symbols[i]);
    }
    return length;
}

static rc_tokens as_tokens(const GPtrArray *list)
{
    return (rc_tokens){(const char *const *)list->pdata, (int)list->len};
}

rc_tokens rc_tokens_split(rc_arena *arena, const char *text, size_t length)
{
    GPtrArray *list = rc_arena_pointers(arena);
    g_autoptr(GString) copy = g_string_new_len(text, (gssize)length);
    g_string_replace(copy, "\u00a0", " ", 0); /* As the compiler reads a no-break space. */
    for (const char *at = copy->str; *at;) {
        if (g_ascii_isspace(*at) || *at == '\\') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            size_t bytes = token_length(at);
            g_ptr_array_add(list, rc_arena_printf(arena, "%.*s", (int)bytes, at));
            at += bytes;
        }
    }
    return as_tokens(list);
}

rc_tokens rc_tokens_of(rc_arena *arena, CXCursor cursor)
{
    CXTranslationUnit tree = clang_Cursor_getTranslationUnit(cursor);
    GPtrArray *list = rc_arena_pointers(arena);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(tree, clang_getCursorExtent(cursor), &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        const char *text = rc_cursor_string(arena, clang_getTokenSpelling(tree, tokens[i]));
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_ptr_array_add(list, (void *)(text + strspn(text, "\\\r\n")));
    }
    clang_disposeTokens(tree, tokens, count);
    return as_tokens(list);
}

rc_tokens rc_tokens_slice(rc_tokens tokens, int from, int to)
{
    to = MIN(to, tokens.count);
    return from < to ? (rc_tokens){tokens.items + from, to - from} : (rc_tokens){0};
}

const char *rc_tokens_join(rc_arena *arena, rc_tokens tokens)
{
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < tokens.count; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", tokens.items[i]);
    return rc_arena_printf(arena, "%s", text->str);
}

bool rc_tokens_is(rc_tokens tokens, int at, const char *text)
{
    return at >= 0 && at < tokens.count && strcmp(tokens.items[at], text) == 0;
}

int rc_tokens_find(rc_tokens tokens, int from, const char *text)
{
    int depth = 0;
    for (int i = from; i < tokens.count; i++) {
        if (depth == 0 && rc_tokens_is(tokens, i, text))
            return i;
        depth += rc_tokens_is(tokens, i, "(") || rc_tokens_is(tokens, i, "[");
        depth -= rc_tokens_is(tokens, i, ")") || rc_tokens_is(tokens, i, "]");
    }
    return tokens.count;
}

typedef struct {
    rc_arena *arena;
    const rc_unit *unit;
    const char *active[MAX_MACRO_DEPTH]; /**< A macro is not expanded within itself. */
    int depth, expansions;
} expander;

static void expand_into(expander *e, rc_tokens tokens, GPtrArray *out);

/* The argument for the parameter called `name`; false if there is no such parameter. */
static bool find_argument(rc_tokens parameters, rc_tokens arguments, const char *name,
                          rc_tokens *out)
{
    int from = 0;
    for (int p = 0; p < parameters.count; p += 2) {
        bool rest = rc_tokens_is(parameters, p, "...");
        int to = rest ? arguments.count : rc_tokens_find(arguments, from, ",");
        if (strcmp(rest ? "__VA_ARGS__" : parameters.items[p], name) == 0) {
            *out = rc_tokens_slice(arguments, from, to);
            return true;
        }
        from = to + 1;
    }
    return false;
}

static rc_tokens fill_in(expander *e, rc_tokens body, rc_tokens parameters, rc_tokens arguments)
{
    GPtrArray *out = rc_arena_pointers(e->arena);
    for (int i = 0; i < body.count; i++) {
        bool quoted = rc_tokens_is(body, i - 1, "#"), pasted = rc_tokens_is(body, i - 1, "##");
        rc_tokens piece = rc_tokens_slice(body, i, i + 1);
        if (body.items[i][0] == '#')
            continue;
        bool is_argument = find_argument(parameters, arguments, body.items[i], &piece);
        const char *text = rc_tokens_join(e->arena, piece);
        if (quoted)
            g_ptr_array_add(out, rc_arena_printf(e->arena, "\"%s\"", text));
        else if (pasted && out->len > 0)
            out->pdata[out->len - 1] =
                rc_arena_printf(e->arena, "%s%s", (char *)out->pdata[out->len - 1], text);
        else if (is_argument && !rc_tokens_is(body, i + 1, "##"))
            expand_into(e, piece, out);
        else
            g_ptr_array_add(out, (void *)text);
    }
    return as_tokens(out);
}

static const CXCursor *macro_at(const expander *e, rc_tokens tokens, int at)
{
    const CXCursor *macro = g_hash_table_lookup(e->unit->macros, tokens.items[at]);
    for (int i = 0; macro && i < e->depth; i++) {
        if (rc_tokens_is(tokens, at, e->active[i]))
            return NULL;
    }
    if (!macro || e->depth == MAX_MACRO_DEPTH || e->expansions == MAX_EXPANSIONS)
        return NULL;
    return !clang_Cursor_isMacroFunctionLike(*macro) || rc_tokens_is(tokens, at + 1, "(") ? macro
                                                                                          : NULL;
}

static void expand_into(expander *e, rc_tokens tokens, GPtrArray *out)
{
    for (int i = 0; i < tokens.count; i++) {
        const char *name = tokens.items[i];
        const CXCursor *macro = macro_at(e, tokens, i);
        if (!macro) {
            g_ptr_array_add(out, (void *)name);
            continue;
        }
        e->expansions++;
        rc_tokens definition = rc_tokens_of(e->arena, *macro);
        rc_tokens body = rc_tokens_slice(definition, 1, definition.count);
        if (clang_Cursor_isMacroFunctionLike(*macro)) {
            int head = rc_tokens_find(body, 1, ")"), end = rc_tokens_find(tokens, i + 2, ")");
            body = fill_in(e, rc_tokens_slice(body, head + 1, body.count),
                           rc_tokens_slice(body, 1, head), rc_tokens_slice(tokens, i + 2, end));
            i = end;
        }
        e->active[e->depth++] = name;
        expand_into(e, body, out);
        e->depth--;
    }
}

rc_tokens rc_tokens_expand(rc_arena *arena, const rc_unit *unit, rc_tokens tokens)
{
    GPtrArray *out = rc_arena_pointers(arena);
    expand_into(&(expander){.arena = arena, .unit = unit}, tokens, out);
    return as_tokens(out);
}
