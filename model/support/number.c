/* Numbers as text, the same in every locale. */
#include "model/support/number.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

bool rc_number_parse(const char *text, double *out)
{
    if (text[strspn(text, "+-.0123456789eE")] != '\0')
        return false;
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(value))
        return false;
    *out = value;
    return true;
}

static rc_number_text with_digits(double value, int digits)
{
    rc_number_text result;
    char format[16];
    g_snprintf(format, sizeof format, "%%.%dg", MIN(digits, DBL_DECIMAL_DIG));
    g_ascii_formatd(result.text, sizeof result.text, format, value);
    return result;
}

rc_number_text rc_number_format(double value, int digits)
{
    if (digits > 0)
        return with_digits(value, digits);
    /* %g drops trailing zeros, so DBL_DIG digits are already the fewest wherever they suffice. */
    digits = DBL_DIG;
    while (digits < DBL_DECIMAL_DIG && rc_number_round(value, digits) != value)
        digits++;
    return with_digits(value, digits);
}

double rc_number_round(double value, int digits)
{
    return digits > 0 ? g_ascii_strtod(with_digits(value, digits).text, NULL) : value;
}
