/* What the page and its charts share: escaping, figures, legends and values as text. */
#include "cli/report/markup.h"

#include <math.h>
#include <string.h>

void cli_markup(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

void cli_figure_begin(GString *html, const char *title, double height)
{
    cli_markup(html,
               "<figure><figcaption>%s</figcaption>\n"
               "<svg viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"%s\">\n",
               title, CLI_FIGURE_WIDTH, height, title);
}

void cli_figure_legend(GString *html)
{
    g_string_append(html, "</svg>\n<div class=\"legend\">");
}

void cli_figure_end(GString *html)
{
    g_string_append(html, "</div></figure>\n");
}

void cli_svg_label(GString *html, double x, double y, const char *anchor, int longest,
                   const char *text)
{
    g_autofree char *shown = g_utf8_make_valid(text, -1);
    cli_markup(html, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    if (g_utf8_strlen(shown, -1) > longest) {
        *g_utf8_offset_to_pointer(shown, MAX(longest - 1, 1)) = '\0';
        cli_markup(html, "%s&#8230;<title>%s</title></text>\n", shown, text);
    } else {
        cli_markup(html, "%s</text>\n", shown);
    }
}

/* "10.0 ms" becomes "10 ms". */
static cli_quantity without_trailing_zeros(cli_quantity quantity)
{
    char *point = strchr(quantity.text, '.');
    if (!point)
        return quantity;
    char *rest = point + 1 + strspn(point + 1, "0123456789");
    char *end = rest;
    while (end[-1] == '0')
        end--;
    memmove(end == point + 1 ? point : end, rest, strlen(rest) + 1);
    return quantity;
}

static cli_quantity in_unit(double value, const char *unit)
{
    if (!unit || strcmp(unit, "FLOP/B") == 0)
        return fabs(value) >= 1e4 ? cli_si(value, "") : cli_digits(value);
    if (strcmp(unit, "%") == 0)
        return cli_percent(value);
    return strcmp(unit, "B") == 0 ? cli_bytes(value) : cli_si(value, unit);
}

cli_quantity cli_value_short(double value, const char *unit)
{
    return without_trailing_zeros(in_unit(value, unit));
}

cli_quantity cli_value_exact(double value, const char *unit)
{
    if (g_strcmp0(unit, "%") == 0)
        value *= 100;
    cli_quantity exact;
    int digits = value == floor(value) && fabs(value) < 1e12 ? 12 : 6;
    g_snprintf(exact.text, sizeof exact.text, "%.*g%s%s", digits, value, unit ? " " : "",
               unit ? unit : "");
    return exact;
}
