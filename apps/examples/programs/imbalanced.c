/* A program to try `roofcast scale` on. Its two loops do the same amount of work, but "triangle"
 * hands its long rows to the last thread while the others wait. Build it with -DSCHEDULE=dynamic to
 * see the cure, or with -DUNMARKED to find the same loop through --ompt. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef UNMARKED
#define rc_region_begin(name) (void)0
#define rc_region_end() (void)0
#else
#include <roofcast/region.h>
#endif

#ifndef SCHEDULE
#define SCHEDULE static
#endif

static double row_sum(int row, int length)
{
    double sum = 0;
    for (int column = 0; column < length; column++)
        sum += sqrt((double)row + column);
    return sum;
}

/* Each thread marks its own share. With `nowait` the mark ends before the barrier, so that waiting
 * does not count as work. */
static void step(int n, double *sums)
{
#pragma omp parallel
    {
        rc_region_begin("square");
#pragma omp for schedule(static) nowait
        for (int row = 0; row < n; row++)
            sums[row] += row_sum(row, n / 2);
        rc_region_end();
    }
#pragma omp parallel
    {
        rc_region_begin("triangle");
#pragma omp for schedule(SCHEDULE) nowait
        for (int row = 0; row < n; row++)
            sums[row] += row_sum(row, row);
        rc_region_end();
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 2000;
    double *sums = n > 0 ? calloc((size_t)n, sizeof *sums) : NULL;
    if (!sums) {
        fprintf(stderr, "usage: %s [ROWS]\n", argv[0]);
        return EXIT_FAILURE;
    }
    rc_region_begin("solve");
    for (int i = 0; i < 10; i++)
        step(n, sums);
    rc_region_end();
    printf("%g\n", sums[n - 1]);
    free(sums);
    return EXIT_SUCCESS;
}
