/* A clock for each thread that moves only when told to. It stands in for clock_gettime. */
#ifndef RC_TESTS_PROGRAMS_CLOCK_H
#define RC_TESTS_PROGRAMS_CLOCK_H

void spend_ms(long duration_ms);

#endif
