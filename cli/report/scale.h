/* An axis laid over a range of values: where each falls, and the ticks. */
#ifndef CLI_REPORT_SCALE_H
#define CLI_REPORT_SCALE_H

#include "cli/report/chart.h"

typedef struct {
    cli_axis axis;
    double low, high;  /**< Values; NaN until one is included. */
    double start, end; /**< Their positions in the drawing. */
    double step;       /**< Between ticks: a difference, or a factor on a logarithmic axis. */
} cli_scale;

cli_scale cli_scale_empty(cli_axis axis);

/** Whether the axis can show `value`. */
bool cli_axis_accepts(const cli_axis *axis, double value);

void cli_scale_include(cli_scale *scale, double value);

/** Widens the range to round ticks, and lays it from `start` to `end`. */
void cli_scale_fit(cli_scale *scale, double start, double end);

double cli_scale_position(const cli_scale *scale, double value);

/** Draws the ticks, the label, and grid lines that run between the two given positions. */
void cli_scale_draw_x(const cli_scale *scale, double top, double bottom, GString *html);
void cli_scale_draw_y(const cli_scale *scale, double left, double right, GString *html);

#endif
