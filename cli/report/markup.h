/* What the page and its charts share: escaping, figures, legends and values as text. */
#ifndef CLI_REPORT_MARKUP_H
#define CLI_REPORT_MARKUP_H

#include "cli/output/units.h"
#include "cli/report/page.h"

enum {
    CLI_FIGURE_WIDTH = 560,
    CLI_COLOURS = 8, /**< Classes c0 to c7 of the style sheet. */
};

struct cli_page {
    GString *html;
};

/** Appends `format` as it is, and its arguments escaped. */
void cli_markup(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** A figure holds a caption, one drawing, and then any number of legend entries. */
void cli_figure_begin(GString *html, const char *title, double height);
void cli_figure_legend(GString *html);
void cli_figure_end(GString *html);

/** Text anchored at its "start", "middle" or "end", and cut to `longest` characters. */
void cli_svg_label(GString *html, double x, double y, const char *anchor, int longest,
                   const char *text);

/** A value in an axis's unit: short for a label, and to six digits for hovering. */
cli_quantity cli_value_short(double value, const char *unit);
cli_quantity cli_value_exact(double value, const char *unit);

#endif
