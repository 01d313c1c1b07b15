/* The density of a chaotic orbit, summed on rank 0: MPI_Reduce against MPI_Ireduce.
 *
 * In each step a rank sorts an uneven number of the orbit's points into `width` bins, and the bins
 * are reduced. Meanwhile it can run the orbit on, so that the next batch is independent. */
#include <stdlib.h>

#include "../common/driver.h"

static double count_points(double x, long count, long width, double *bins)
{
    for (long i = 0; i < count; i++) {
        x = 3.9 * x * (1 - x);
        bins[(long)(x * (double)width)] += 1;
    }
    return x;
}

static double skip_points(double x, long count)
{
    for (long i = 0; i < count; i++)
        x = 3.9 * x * (1 - x);
    return x;
}

double application(const job *j, mpi_form form)
{
    double *bins = allocate(j->width), *density = allocate(j->width);
    double x = (j->rank + 0.3) / (j->ranks + 1), history = 0;
    int width = (int)j->width;

    start_clock();
    for (long step = 0; step < j->steps; step++) {
        x = count_points(x, uneven_share(j, step), width, bins);

        MPI_Request request = MPI_REQUEST_NULL;
        if (form == BLOCKING)
            MPI_Reduce(bins, density, width, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        else
            MPI_Ireduce(bins, density, width, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD, &request);
        for (int piece = 0; piece < PIECES; piece++) {
            x = skip_points(x, j->m / PIECES);
            poll_requests(form, 1, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        history += density[width / 2];
    }
    stop_clock();
    for (int bin = 0; bin < width; bin++)
        history += bin * density[bin];
    free(bins);
    free(density);
    return history;
}
