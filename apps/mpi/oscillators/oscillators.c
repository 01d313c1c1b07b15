/* A ring of coupled logistic maps, one to a rank: MPI_Barrier against MPI_Ibarrier.
 *
 * In each step a rank iterates its map an uneven number of times and puts the state into the next
 * rank's window. The barrier says that every state has arrived. Meanwhile the rank can iterate a
 * copy of its state, which needs no neighbour, towards the orbit's long-run mean. */
#include "../common/driver.h"

static double iterate(double x, long count)
{
    for (long i = 0; i < count; i++)
        x = 3.9 * x * (1 - x);
    return x;
}

double application(const job *j, mpi_form form)
{
    /* Two slots, since a neighbour may be a step ahead. */
    double *arrived = NULL;
    MPI_Win window;
    MPI_Win_allocate(2 * sizeof(double), sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &arrived,
                     &window);
    MPI_Win_lock_all(0, window);
    int next = (j->rank + 1) % j->ranks;
    double x = (j->rank + 0.3) / (j->ranks + 1), samples = 0;

    start_clock();
    for (long step = 0; step < j->steps; step++) {
        x = iterate(x, uneven_share(j, step));
        MPI_Put(&x, 1, MPI_DOUBLE, next, step % 2, 1, MPI_DOUBLE, window);
        MPI_Win_flush(next, window);

        MPI_Request request = MPI_REQUEST_NULL;
        if (form == BLOCKING)
            MPI_Barrier(MPI_COMM_WORLD);
        else
            MPI_Ibarrier(MPI_COMM_WORLD, &request);
        double probe = x;
        for (int piece = 0; piece < PIECES; piece++) {
            probe = iterate(probe, j->m / PIECES);
            samples += probe;
            poll_requests(form, 1, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);

        MPI_Win_sync(window);
        x = 0.9 * x + 0.1 * arrived[step % 2];
    }
    stop_clock();
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    return x + samples / (double)(PIECES * j->steps);
}
