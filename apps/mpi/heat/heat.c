/* Heat diffusion with a flickering source, on a ring of slabs: a halo exchange by MPI_Sendrecv
 * against one by MPI_Isend and MPI_Irecv.
 *
 * A slab has m / width inner rows, and an edge row and a halo row on each side. In each step a rank
 * advances its source by an uneven number of substeps and exchanges its edge rows. Meanwhile it can
 * update the inner rows, which need no halo. */
#include <stdlib.h>

#include "../common/driver.h"

static double flicker(double source, long count)
{
    for (long i = 0; i < count; i++)
        source = 3.9 * source * (1 - source);
    return source;
}

static void relax(long first, long end, long width, const double *restrict now,
                  double *restrict next)
{
    for (long row = first; row < end; row++)
        for (long i = row * width + 1; i < (row + 1) * width - 1; i++)
            next[i] = 0.25 * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
}

static void exchange(const job *j, mpi_form form, long rows, double *now, MPI_Request *requests)
{
    int width = (int)j->width;
    int neighbours[] = {(j->rank + j->ranks - 1) % j->ranks, (j->rank + 1) % j->ranks};
    double *edges[] = {now + width, now + (rows - 2) * width};
    double *halos[] = {now + (rows - 1) * width, now};
    for (int side = 0; side < 2; side++) {
        int to = neighbours[side], from = neighbours[1 - side];
        if (form == BLOCKING) {
            MPI_Sendrecv(edges[side], width, MPI_DOUBLE, to, side, halos[side], width, MPI_DOUBLE,
                         from, side, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Irecv(halos[side], width, MPI_DOUBLE, from, side, MPI_COMM_WORLD, requests++);
            MPI_Isend(edges[side], width, MPI_DOUBLE, to, side, MPI_COMM_WORLD, requests++);
        }
    }
}

double application(const job *j, mpi_form form)
{
    long width = j->width, inner = j->m / width, rows = inner + 4;
    double *now = allocate(rows * width), *next = allocate(rows * width);
    for (long i = 0; i < rows * width; i++)
        now[i] = next[i] = 1 + j->rank;
    double source = (j->rank + 0.3) / (j->ranks + 1);

    start_clock();
    for (long step = 0; step < j->steps; step++) {
        source = flicker(source, uneven_share(j, step));
        now[width + width / 2] += source;

        MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL,
                                  MPI_REQUEST_NULL};
        exchange(j, form, rows, now, requests);
        for (int piece = 0; piece < PIECES; piece++) {
            relax(2 + inner * piece / PIECES, 2 + inner * (piece + 1) / PIECES, width, now, next);
            poll_requests(form, 4, requests);
        }
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);

        relax(1, 2, width, now, next);
        relax(rows - 2, rows - 1, width, now, next);
        double *spare = now;
        now = next;
        next = spare;
    }
    stop_clock();
    double moment = 0;
    for (long i = width; i < (rows - 1) * width; i++)
        moment += (double)i * now[i];
    free(now);
    free(next);
    return moment;
}
