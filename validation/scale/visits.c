/* Load balance as the POP centre defines it: mean over maximum useful time per worker. The maximum
 * is taken visit by visit, so that an imbalance which moves between workers does not cancel. */
#include "validation/scale/visits.h"

#include <stdlib.h>

static const double NANOSECOND_S = 1e-9;

static int compare_workers(const void *first, const void *second)
{
    const rc_stay *a = first, *b = second;
    return (a->worker > b->worker) - (a->worker < b->worker);
}

static int compare_starts(const void *first, const void *second)
{
    const rc_stay *a = first, *b = second;
    return (a->start_s > b->start_s) - (a->start_s < b->start_s);
}

/* Sums each worker's intervals into `totals_s`; returns the number of workers. */
static size_t total_by_worker(rc_stay *intervals, size_t count, double *totals_s)
{
    qsort(intervals, count, sizeof *intervals, compare_workers);
    size_t workers = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || intervals[i].worker != intervals[i - 1].worker)
            totals_s[workers++] = 0;
        totals_s[workers - 1] += intervals[i].stop_s - intervals[i].start_s;
    }
    return workers;
}

void rc_visits_from_intervals(rc_arena *arena, rc_stay *intervals, size_t count,
                              rc_region_sample *out)
{
    g_autofree double *totals_s = g_new0(double, count);
    out->worker_count = total_by_worker(intervals, count, totals_s);
    out->worker_s = rc_arena_copy(arena, totals_s, out->worker_count, sizeof(double));

    qsort(intervals, count, sizeof *intervals, compare_starts);
    double useful_s = 0, busiest_s = 0, team = 1;
    out->time_s = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        double start_s = intervals[first].start_s, stop_s = intervals[first].stop_s;
        for (; end < count && intervals[end].start_s < stop_s; end++)
            stop_s = fmax(stop_s, intervals[end].stop_s);
        size_t workers = total_by_worker(intervals + first, end - first, totals_s);
        double length_s = stop_s - start_s, most_s = 0, present = 0;
        for (size_t w = 0; w < workers; w++) {
            useful_s += totals_s[w];
            most_s = fmax(most_s, fmin(totals_s[w], length_s));
            /* An id may be a CPU's number, which threads that overlap can share. */
            present += totals_s[w] > length_s ? ceil(totals_s[w] / length_s - 1e-6) : 1;
        }
        out->time_s += length_s;
        busiest_s += most_s;
        team = fmax(team, present);
    }
    out->load_balance = team > 1 && busiest_s > 0 ? useful_s / team / busiest_s : NAN;
}

static int compare_tallies(const void *first, const void *second)
{
    const rc_worker_tally *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->tally.thread > b->tally.thread) - (a->tally.thread < b->tally.thread);
}

/* Workers with equally many visits have sampled the same ones. NaN for any others. */
static double sampled_balance(const rc_worker_tally *workers, size_t count)
{
    for (size_t w = 1; w < count; w++)
        if (workers[w].tally.visits != workers[0].tally.visits ||
            workers[w].tally.sample_count != workers[0].tally.sample_count)
            return NAN;
    double useful_ns = 0, busiest_ns = 0;
    for (size_t s = 0; s < workers[0].tally.sample_count; s++) {
        double most_ns = 0;
        for (size_t w = 0; w < count; w++) {
            useful_ns += workers[w].samples_ns[s];
            most_ns = fmax(most_ns, workers[w].samples_ns[s]);
        }
        busiest_ns += most_ns;
    }
    return busiest_ns > 0 ? useful_ns / count / busiest_ns : NAN;
}

void rc_visits_from_tallies(rc_arena *arena, rc_worker_tally *workers, size_t count,
                            rc_region_sample *out)
{
    qsort(workers, count, sizeof *workers, compare_tallies);
    double *worker_s = RC_NEW(arena, double, count);
    double mean_s = 0, most_s = 0, led_s = 0, span_s = 0;
    for (size_t w = 0; w < count; w++) {
        const rc_tally *tally = &workers[w].tally;
        worker_s[w] = NANOSECOND_S * tally->useful_ns;
        mean_s += worker_s[w] / count;
        most_s = fmax(most_s, worker_s[w]);
        led_s = fmax(led_s, NANOSECOND_S * tally->led_ns);
        span_s = fmax(span_s, NANOSECOND_S * (tally->last_ns - tally->first_ns));
    }
    /* The busiest workers of all visits took at least as long as any one worker. They took no
     * longer than the region was in use, or else the workers did not wait for one another in
     * between. */
    double busiest_s = mean_s / sampled_balance(workers, count);
    busiest_s = busiest_s > most_s ? fmin(busiest_s, fmax(span_s, most_s)) : most_s;
    out->time_s = led_s > 0 ? led_s : busiest_s;
    out->load_balance = count > 1 && busiest_s > 0 ? fmin(mean_s / busiest_s, 1) : NAN;
    out->worker_s = worker_s;
    out->worker_count = count;
}
