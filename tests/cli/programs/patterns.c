/* Marks regions in the pattern that its argument names. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "roofcast/region.h"
#include "tests/cli/programs/clock.h"

/* Two threads take turns at three times the other's work, over more visits than are kept. */
static void alternate(void)
{
#pragma omp parallel for schedule(static, 1)
    for (int thread = 0; thread < 2; thread++)
        for (int visit = 0; visit < 5000; visit++) {
            long work_ms = (visit + thread) % 2 ? 3 : 1;
            rc_region_begin("turns");
            spend_ms(work_ms);
            rc_region_end();
            spend_ms(3 - work_ms);
        }
}

static void *work(void *barrier)
{
    rc_region_begin("work");
    spend_ms(4);
    pthread_barrier_wait(barrier);
    rc_region_end();
    return NULL;
}

static void start_threads_afresh(void)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    rc_region_begin("steps");
    for (int step = 0; step < 3; step++) {
        pthread_t threads[2];
        for (int i = 0; i < 2; i++)
            pthread_create(&threads[i], NULL, work, &barrier);
        for (int i = 0; i < 2; i++)
            pthread_join(threads[i], NULL);
    }
    rc_region_end();
}

/* More names than the limit, all from one buffer, and an end too many. */
static void misuse(void)
{
    for (int i = 0; i < 2000; i++) {
        char name[32];
        snprintf(name, sizeof name, "<b>%d", i);
        rc_region_begin(name);
        spend_ms(1);
        rc_region_end();
    }
    rc_region_end();
}

int main(int argc, char **argv)
{
    const char *pattern = argc > 1 ? argv[1] : "";
    if (strcmp(pattern, "alternate") == 0)
        alternate();
    else if (strcmp(pattern, "afresh") == 0)
        start_threads_afresh();
    else
        misuse();
    return 0;
}
