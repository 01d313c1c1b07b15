/* Quantities as people read them. */
#include "cli/output/units.h"

#include <glib.h>
#include <math.h>

/* The least value that rounds to 1000 at three digits, and so takes the next prefix. */
#define ROUNDS_TO_1000 999.5

static cli_quantity quantity(double value, const char *format, ...) G_GNUC_PRINTF(2, 3);

static cli_quantity quantity(double value, const char *format, ...)
{
    cli_quantity result = {"-"};
    if (isfinite(value)) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(result.text, sizeof result.text, format, arguments);
        va_end(arguments);
    }
    return result;
}

cli_quantity cli_digits(double value)
{
    double size = fabs(value);
    if (size < 0.9995 || size >= 1e6)
        return quantity(value, "%.3g", value);
    return quantity(value, "%.*f", (size < 9.995) + (size < 99.95), value);
}

cli_quantity cli_si(double value, const char *unit)
{
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 4;
    for (; fabs(value) >= ROUNDS_TO_1000 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
        value /= 1000;
    for (; value != 0 && fabs(value) * 1000 < ROUNDS_TO_1000 && prefix > 0; prefix--)
        value *= 1000;
    const char *space = *prefixes[prefix] || *unit ? " " : "";
    return quantity(value, "%s%s%s%s", cli_digits(value).text, space, prefixes[prefix], unit);
}

cli_quantity cli_seconds(double time_s)
{
    if (fabs(time_s) >= 3600)
        return quantity(time_s, "%s h", cli_digits(time_s / 3600).text);
    if (fabs(time_s) >= 1)
        return quantity(time_s, "%s s", cli_digits(time_s).text);
    return cli_si(time_s, "s");
}

cli_quantity cli_bytes(double size_bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; fabs(size_bytes) >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        size_bytes /= 1024;
    if (size_bytes == floor(size_bytes))
        return quantity(size_bytes, "%g %s", size_bytes, units[unit]);
    return quantity(size_bytes, "%s %s", cli_digits(size_bytes).text, units[unit]);
}

cli_quantity cli_count(double count)
{
    if (fabs(count) >= 1e5)
        return cli_si(count, "");
    return count == floor(count) ? quantity(count, "%.0f", count) : cli_digits(count);
}

cli_quantity cli_percent(double fraction)
{
    double size = fabs(fraction);
    int decimals = (size > 0 && size < 0.0995) || (size >= 0.995 && size < 0.9995);
    return quantity(fraction, "%.*f%%", decimals, 100 * fraction);
}

cli_quantity cli_factor(double factor)
{
    return quantity(factor, "%sx", cli_digits(factor).text);
}
