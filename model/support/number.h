/* Numbers as text, the same in every locale. */
#ifndef RC_SUPPORT_NUMBER_H
#define RC_SUPPORT_NUMBER_H

#include "roofcast/text.h"

typedef struct {
    char text[32];
} rc_number_text;

/** `value` to `digits` significant digits. With 0, the fewest that read back exactly, whole
 *  numbers in full. Use as `rc_number_format(x, 4).text`, valid until the statement ends. */
rc_number_text rc_number_format(double value, int digits);

/** The number that `rc_number_format(value, digits)` reads back as. */
double rc_number_round(double value, int digits);

#endif
