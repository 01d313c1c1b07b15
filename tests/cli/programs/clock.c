/* The stand-in clock, and a sqrt that takes a microsecond by it. */
#include "tests/cli/programs/clock.h"

#include <math.h>
#include <time.h>

enum {
    SECOND_NS = 1000000000
};

static _Thread_local long now_ns = SECOND_NS;

void spend_ms(long duration_ms)
{
    now_ns += 1000000 * duration_ms;
}

double sqrt(double value)
{
    now_ns += 1000;
    return value;
}

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){now_ns / SECOND_NS, now_ns % SECOND_NS};
    return 0;
}
