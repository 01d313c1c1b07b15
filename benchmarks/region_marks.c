/* What a visit to a marked region costs, beside the two readings of the clock that it needs.
 * Run it with ROOFCAST_REGIONS naming an empty folder, or the marks do nothing. */
#include <stdio.h>
#include <sys/resource.h>

#include "model/support/clock.h"
#include "roofcast/region.h"

enum {
    VISITS = 1000000,
    ROUNDS = 10,
};

static void visit_region(void)
{
    rc_region_begin("a region with a long name");
    rc_region_end();
}

static void read_clock_twice(void)
{
    (void)rc_clock_s();
    (void)rc_clock_s();
}

static double least_ns(void (*work)(void))
{
    double least_s = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start_s = rc_clock_s();
        for (int i = 0; i < VISITS; i++)
            work();
        double elapsed_s = rc_clock_s() - start_s;
        least_s = elapsed_s < least_s ? elapsed_s : least_s;
    }
    return 1e9 * least_s / VISITS;
}

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(void)
{
    double clock_ns = least_ns(read_clock_twice);
    visit_region();
    long before = peak_kibibytes();
    double visit_ns = least_ns(visit_region);
    long growth = peak_kibibytes() - before;
    printf("a visit: %.1f ns, %.2f times two clock readings (%.1f ns)\n", visit_ns,
           visit_ns / clock_ns, clock_ns);
    printf("memory gained over %d visits: %ld KiB\n", VISITS * ROUNDS, growth);
    return 0;
}
