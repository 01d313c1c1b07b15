/* Guessing what a mistyped name meant. */
#include "model/support/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_NAME = 63,
    MOST_LISTED = 40
};

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (int)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, cost[i - 1][j] + 1);
            best = MIN(best, cost[i][j - 1] + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return (size_t)cost[rows][columns];
}

const char *rc_nearest_name(const char *typed, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t length = strlen(typed), least = length / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, names[i]);
        /* A name without its unit, as "clock" for "clock_hz", is a near miss. */
        if (length >= 3 && g_ascii_strncasecmp(typed, names[i], length) == 0)
            distance = MIN(distance, 2);
        if (distance < least && distance < MAX(length, strlen(names[i]))) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

char *rc_suggestion(const char *typed, const char *const *names, size_t count)
{
    const char *nearest = rc_nearest_name(typed, names, count);
    if (nearest)
        return g_strdup_printf("did you mean \"%s\"?", nearest);
    if (count == 0)
        return g_strdup("there are none");
    GString *text = g_string_new(count == 1 ? "expected " : "expected one of ");
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", names[i]);
    if (count > MOST_LISTED)
        g_string_append(text, ", ...");
    return g_string_free(text, FALSE);
}
