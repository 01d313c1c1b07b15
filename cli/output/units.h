/* Quantities as people read them: three significant digits and a prefix; "-" where unknown. */
#ifndef CLI_OUTPUT_UNITS_H
#define CLI_OUTPUT_UNITS_H

/** Returned by value, so that `printf("%s", cli_seconds(t).text)` needs no buffer. */
typedef struct {
    char text[48];
} cli_quantity;

cli_quantity cli_seconds(double time_s);             /**< "12.3 us", "1.50 s", "2.10 h" */
cli_quantity cli_bytes(double size_bytes);           /**< "48 KiB", "1.50 GiB" */
cli_quantity cli_si(double value, const char *unit); /**< "3.20 TB/s", "63.0 TFLOP/s", "12.0 mJ" */
cli_quantity cli_count(double count);                /**< "1234", "12.3 M" */
cli_quantity cli_percent(double fraction);           /**< "12%", "0.4%" */
cli_quantity cli_factor(double factor);              /**< "2.50x", "120x" */
cli_quantity cli_digits(double value);               /**< "0.123", "12.3", "1234" */

#endif
