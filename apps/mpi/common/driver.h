/* What the example MPI applications share: their arguments, their timing and their output. */
#ifndef APPS_MPI_DRIVER_H
#define APPS_MPI_DRIVER_H

#include <mpi.h>
#include <stddef.h>

/* Overlapping work is done in this many pieces in every form; POLLED tests after each. */
#define PIECES 8

typedef enum {
    BLOCKING,
    NONBLOCKING,
    POLLED,
} mpi_form;

typedef struct {
    int rank, ranks;
    long n, m, width, steps;
    double imbalance;
    long moves_every;
} job;

/* Each application defines this. It calls start_clock() once it is set up and stop_clock() after
 * its last step, and returns a figure of this rank's results. */
double application(const job *j, mpi_form form);

void start_clock(void);
void stop_clock(void);

/* This rank's share of uneven work in a step, whose mean over the ranks is `n`. */
long uneven_share(const job *j, long step);

/* Tests the requests if the form polls. */
void poll_requests(mpi_form form, int count, MPI_Request *requests);

/* Zeroed memory; ends the job if there is none. */
double *allocate(size_t count);

#endif
