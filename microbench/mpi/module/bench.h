/* What the parts of roofcast-mpi share. MPI's default handler ends the job on any error. */
#ifndef RC_MICROBENCH_MPI_BENCH_H
#define RC_MICROBENCH_MPI_BENCH_H

#include <mpi.h>

#include "model/profile/ceilings.h"
#include "roofcast/measure.h"

enum {
    BENCH_MOST_BYTES = 4 << 20,
    BENCH_MOST_REPEATS = 101,
};

typedef struct {
    MPI_Comm comm; /**< The ranks that take part in the current test. */
    int rank, ranks;
    bool quick;
    bool busy;               /**< Some rank has been seen to share its CPU. */
    double *sent, *received; /**< Room for two of the largest messages each. */
    rc_ceilings *rows;       /**< Complete only on rank 0. */
} bench;

/** Makes `comm` the current ranks, unless it is MPI_COMM_NULL; says whether it did. */
bool bench_enter(bench *b, MPI_Comm comm);

/** Frees `comm`, and sleeps until every rank of the job has come here. */
void bench_leave(MPI_Comm comm);

/** Sets `busy` if any of the current ranks shares its CPU. Each meeting of spinning ranks may then
 *  take a time slice, so the tests shrink to what still ends in seconds. */
void bench_notice_load(bench *b);

/** Writes what is to be sent, as a program would have just done, and lines the ranks up. */
void bench_prepare(const bench *b, int bytes);

/** Keeps the CPU busy outside MPI, and returns for how long it really did. */
double bench_compute(double time_s);

/** Computation that is clearly longer than a message of `bytes`, which took `time_s`. */
double bench_lateness_s(const bench *b, double time_s, int bytes);

/** An odd number, which is smaller for larger messages. */
int bench_repeats(const bench *b, int bytes);

/** The largest of the ranks' medians. Also sets `*spread`, unless that is NULL. */
double bench_slowest(const bench *b, const double *samples, int count, double *spread);

/** Measures messages between rank 0 and the world's rank `peer`, as the test `name`. */
void bench_link(bench *b, const char *name, int peer);

/** Measures every operation on the world's first `ranks` ranks. */
void bench_operations(bench *b, int ranks);

/** Has one rank of each node profile it. Rank 0 prints the profiles as CSV. */
void bench_nodes(const rc_measure_options *options);

#endif
