/* Collectives and halo exchanges: their time in each form, and what overlaps with computation. */
#include <math.h>

#include "microbench/mpi/module/bench.h"
#include "model/descriptor/program.h"
#include "model/profile/mpi.h"
#include "model/support/clock.h"

enum {
    MOST_REQUESTS = 4,
    RELEASE_REPEATS = 5,
};

typedef struct {
    const bench *bench;
    rc_exchange kind;
    int bytes;
    MPI_Request requests[MOST_REQUESTS];
    int request_count;
} operation;

/* A halo exchange goes both ways round a ring. */
static int neighbour(const bench *b, int side)
{
    return (b->rank + (side == 0 ? 1 : b->ranks - 1)) % b->ranks;
}

static void run_blocking(const operation *op)
{
    const bench *b = op->bench;
    int count = op->bytes / (int)sizeof(double);
    if (op->kind == RC_EXCHANGE_BARRIER)
        MPI_Barrier(b->comm);
    else if (op->kind == RC_EXCHANGE_REDUCE)
        MPI_Reduce(b->sent, b->received, count, MPI_DOUBLE, MPI_SUM, 0, b->comm);
    else if (op->kind == RC_EXCHANGE_ALLREDUCE)
        MPI_Allreduce(b->sent, b->received, count, MPI_DOUBLE, MPI_SUM, b->comm);
    else if (op->kind == RC_EXCHANGE_BROADCAST)
        MPI_Bcast(b->sent, count, MPI_DOUBLE, 0, b->comm);
    for (int side = 0; op->kind == RC_EXCHANGE_HALO && side < 2; side++)
        MPI_Sendrecv(b->sent + side * count, count, MPI_DOUBLE, neighbour(b, side), side,
                     b->received + side * count, count, MPI_DOUBLE, neighbour(b, 1 - side), side,
                     b->comm, MPI_STATUS_IGNORE);
}

static void start(operation *op)
{
    const bench *b = op->bench;
    int count = op->bytes / (int)sizeof(double);
    MPI_Request *request = op->requests;
    op->request_count = op->kind == RC_EXCHANGE_HALO ? MOST_REQUESTS : 1;
    if (op->kind == RC_EXCHANGE_BARRIER)
        MPI_Ibarrier(b->comm, request);
    else if (op->kind == RC_EXCHANGE_REDUCE)
        MPI_Ireduce(b->sent, b->received, count, MPI_DOUBLE, MPI_SUM, 0, b->comm, request);
    else if (op->kind == RC_EXCHANGE_ALLREDUCE)
        MPI_Iallreduce(b->sent, b->received, count, MPI_DOUBLE, MPI_SUM, b->comm, request);
    else if (op->kind == RC_EXCHANGE_BROADCAST)
        MPI_Ibcast(b->sent, count, MPI_DOUBLE, 0, b->comm, request);
    for (int side = 0; op->kind == RC_EXCHANGE_HALO && side < 2; side++) {
        MPI_Irecv(b->received + side * count, count, MPI_DOUBLE, neighbour(b, 1 - side), side,
                  b->comm, request++);
        MPI_Isend(b->sent + side * count, count, MPI_DOUBLE, neighbour(b, side), side, b->comm,
                  request++);
    }
}

/* Runs the non-blocking form around `work_s` of computation, and returns the time inside MPI. */
static double run_overlapped(operation *op, double work_s, bool polls)
{
    double start_s = rc_clock_s(), computed_s = 0;
    int pieces = polls ? RC_MPI_POLLS : 1, done = 0;
    start(op);
    for (int i = 0; work_s > 0 && i < pieces; i++) {
        computed_s += bench_compute(work_s / pieces);
        if (polls && !done)
            MPI_Testall(op->request_count, op->requests, &done, MPI_STATUSES_IGNORE);
    }
    MPI_Waitall(op->request_count, op->requests, MPI_STATUSES_IGNORE);
    return rc_clock_s() - start_s - computed_s;
}

static void prepare(const operation *op)
{
    bench_prepare(op->bench, op->kind == RC_EXCHANGE_HALO ? 2 * op->bytes : op->bytes);
}

static double blocking_s(const operation *op, double *spread)
{
    double samples[BENCH_MOST_REPEATS];
    int repeats = bench_repeats(op->bench, op->bytes);
    for (int i = 0; i < repeats; i++) {
        prepare(op);
        double start_s = rc_clock_s();
        run_blocking(op);
        samples[i] = rc_clock_s() - start_s;
    }
    return bench_slowest(op->bench, samples, repeats, spread);
}

static double exposed_s(operation *op, double work_s, bool polls, double *spread)
{
    double samples[BENCH_MOST_REPEATS];
    int repeats = bench_repeats(op->bench, op->bytes);
    for (int i = 0; i < repeats; i++) {
        prepare(op);
        samples[i] = run_overlapped(op, work_s, polls);
    }
    return bench_slowest(op->bench, samples, repeats, spread);
}

/* Rank `late` computes, starts the operation and computes as long again, while the others only
 * wait. Rank `early` then leaves at some time between the late one's start and its wait. */
static double released_fraction(operation *op, double alone_s, bool polls, int early, int late)
{
    const bench *b = op->bench;
    double work_s = bench_lateness_s(b, alone_s, op->bytes), samples[RELEASE_REPEATS] = {0};
    for (int i = 0; i < RELEASE_REPEATS; i++) {
        prepare(op);
        if (b->rank == late)
            bench_compute(work_s);
        double waited_s = run_overlapped(op, b->rank == late ? work_s : 0, polls);
        if (b->rank == early)
            samples[i] = waited_s;
    }
    return 2 - (bench_slowest(b, samples, RELEASE_REPEATS, NULL) - alone_s) / work_s;
}

static void add_row(const operation *op, const char *name, double value, double spread,
                    const char *unit)
{
    g_autofree char *variant = g_strdup_printf("%s_ranks_%d", name, op->bench->ranks);
    rc_ceilings_add(op->bench->rows, (rc_ceiling){.test = rc_mpi_operation_name(op->kind),
                                                  .variant = variant,
                                                  .x = op->bytes,
                                                  .value = value,
                                                  .spread = spread,
                                                  .unit = unit});
}

/* Shares are no more exact than a twentieth. */
static void add_fraction(const operation *op, bool polls, const char *name, double fraction)
{
    g_autofree char *full = g_strconcat(polls ? "polled_" : "unpolled_", name, NULL);
    add_row(op, full, round(20 * fmax(0, fmin(fraction, 1))) / 20, 0, "");
}

static void measure(operation *op)
{
    double spread = 0, time_s = blocking_s(op, &spread);
    add_row(op, "blocking", time_s, spread, "s");
    double alone_s = exposed_s(op, 0, false, &spread);
    add_row(op, "nonblocking", alone_s, spread, "s");

    /* Rank 0 is the root, which receives in a reduction and sends in a broadcast. */
    int last = op->bench->ranks - 1;
    int receiver = op->kind == RC_EXCHANGE_BROADCAST ? last : 0, sender = last - receiver;
    double work_s = fmin(4 * alone_s, bench_lateness_s(op->bench, alone_s, op->bytes));
    for (int polls = 0; polls < 2; polls++) {
        add_fraction(op, polls, "hidden", 1 - exposed_s(op, work_s, polls, NULL) / alone_s);
        add_fraction(op, polls, "released",
                     released_fraction(op, alone_s, polls, receiver, sender));
        if (op->kind == RC_EXCHANGE_REDUCE || op->kind == RC_EXCHANGE_BROADCAST)
            add_fraction(op, polls, "sender_released",
                         released_fraction(op, alone_s, polls, sender, receiver));
    }
}

void bench_operations(bench *b, int ranks)
{
    int rank = 0;
    MPI_Comm first;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &first);
    bool takes_part = bench_enter(b, first);
    for (rc_exchange kind = RC_EXCHANGE_BARRIER; takes_part && kind <= RC_EXCHANGE_HALO; kind++) {
        bench_notice_load(b);
        int growth = b->busy ? 512 : b->quick ? 8 : 2;
        if (kind == RC_EXCHANGE_BARRIER)
            measure(&(operation){.bench = b, .kind = kind});
        for (long bytes = 8; kind != RC_EXCHANGE_BARRIER && bytes <= BENCH_MOST_BYTES;
             bytes *= growth)
            measure(&(operation){.bench = b, .kind = kind, .bytes = (int)bytes});
    }
    bench_leave(first);
}
