/* Runs an application in each form in turn, and prints the CSV that `roofcast mpi --run` reads.
 *
 *     mpirun -n 2 PROGRAM n=20000 m=20000 width=1000 steps=200 imbalance=0.5 moves_every=1
 */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    REPEATS = 7
};

static double started_s, elapsed_s;

void start_clock(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    started_s = MPI_Wtime();
}

void stop_clock(void)
{
    elapsed_s = MPI_Wtime() - started_s;
}

long uneven_share(const job *j, long step)
{
    if (j->ranks == 1)
        return j->n;
    long moves = j->moves_every > 0 ? step / j->moves_every : 0;
    int is_slow = j->rank == (j->ranks - 1 + moves) % j->ranks;
    double excess = j->imbalance < j->ranks - 1 ? j->imbalance : j->ranks - 1;
    return (long)((double)j->n * (is_slow ? 1 + excess : 1 - excess / (j->ranks - 1)));
}

void poll_requests(mpi_form form, int count, MPI_Request *requests)
{
    int done = 0;
    if (form == POLLED)
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
}

static _Noreturn void give_up(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(2);
}

double *allocate(size_t count)
{
    double *memory = calloc(count, sizeof *memory);
    if (!memory)
        give_up("these sizes", "need more memory than there is");
    return memory;
}

static double argument(char **argv, const char *name, double fallback, double least)
{
    size_t length = strlen(name);
    for (; *argv; argv++) {
        if (strncmp(*argv, name, length) != 0 || (*argv)[length] != '=')
            continue;
        char *end = NULL;
        double value = strtod(*argv + length + 1, &end);
        if (*end || !(value >= least && value <= 1e9))
            give_up(*argv, "not a number in range");
        return value;
    }
    return fallback;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"blocking", "nonblocking", "polled"};
    job j = {
        .n = (long)argument(argv, "n", 20000, 0),
        .m = (long)argument(argv, "m", 20000, 0),
        .width = (long)argument(argv, "width", 1000, 3),
        .steps = (long)argument(argv, "steps", 200, 1),
        .imbalance = argument(argv, "imbalance", 0, 0),
        .moves_every = (long)argument(argv, "moves_every", 1, 0),
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &j.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &j.ranks);
    if (j.rank == 0)
        puts("form,time_s,result");
    application(&j, NONBLOCKING); /* Warms the caches and the connections. */
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (mpi_form form = BLOCKING; form <= POLLED; form++) {
            double own = application(&j, form), result = 0, time_s = 0;
            MPI_Reduce(&own, &result, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
            MPI_Reduce(&elapsed_s, &time_s, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
            if (j.rank == 0)
                printf("%s,%.6e,%.17g\n", names[form], time_s, result);
        }
    }
    MPI_Finalize();
    return 0;
}
