/* Lining ranks up, and summing up their times. */
#include "microbench/mpi/module/bench.h"

#include "device/clock.h"
#include "model/support/statistics.h"

static const gulong NAP_US = 5000;

bool bench_enter(bench *b, MPI_Comm comm)
{
    if (comm == MPI_COMM_NULL)
        return false;
    b->comm = comm;
    MPI_Comm_rank(comm, &b->rank);
    MPI_Comm_size(comm, &b->ranks);
    return true;
}

/* A blocking barrier would spin, and disturb the ranks that are still measuring. */
void bench_leave(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL)
        MPI_Comm_free(&comm);
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; !done; g_usleep(NAP_US))
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

void bench_prepare(const bench *b, int bytes)
{
    for (size_t i = 0; i * sizeof(double) < (size_t)bytes; i++)
        b->sent[i] = b->received[i] * 0 + 1;
    MPI_Barrier(b->comm);
    MPI_Barrier(b->comm); /* Ranks leave the first at different times, if one came late. */
}

double bench_compute(double time_s)
{
    double start_s = rc_clock_s(), spent_s = 0;
    while (spent_s < time_s)
        spent_s = rc_clock_s() - start_s;
    return spent_s;
}

int bench_repeats(const bench *b, int bytes)
{
    int repeats = bytes > 1 << 18 ? 11 : BENCH_MOST_REPEATS;
    return b->quick ? repeats / 4 | 1 : repeats;
}

double bench_slowest(const bench *b, const double *samples, int count, double *spread)
{
    double figures[] = {rc_median(samples, count), rc_spread(samples, count)};
    MPI_Allreduce(MPI_IN_PLACE, figures, 2, MPI_DOUBLE, MPI_MAX, b->comm);
    if (spread)
        *spread = figures[1];
    return figures[0];
}
