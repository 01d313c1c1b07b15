/* What a profile knows of the MPI library. All of it is optional. */
#ifndef RC_PROFILE_MPI_H
#define RC_PROFILE_MPI_H

#include "model/profile/figure.h"

enum {
    RC_MPI_POLLS = 8,      /**< Tests of a request during the work that it overlaps. */
    RC_MPI_OPERATIONS = 5, /**< Barrier, reduce, allreduce, broadcast and halo, as rc_exchange. */
};

/** Straight pieces of a time curve, one for each protocol. Each holds from its x to the next. */
typedef struct {
    rc_curve latency_s_by_bytes;
    rc_curve bytes_per_s_by_bytes;
} rc_mpi_pieces;

/** One message from one rank to another. */
typedef struct {
    rc_figure latency_s;         /**< Of the smallest messages. */
    rc_figure bytes_per_s;       /**< Of the largest. */
    rc_figure eager_limit_bytes; /**< The largest send that does not wait for its receiver. */
    rc_curve time_s_by_bytes;
    rc_mpi_pieces pieces;
} rc_mpi_link;

/** What an operation gets done while its ranks compute. Families are by rank count. */
typedef struct {
    /** The share of the non-blocking time that then costs nothing. */
    rc_family hidden_fraction_by_bytes;
    /** The share of a late rank's overlapping work that an early rank need not wait for. */
    rc_family released_fraction_by_bytes;
    /** Likewise for an early rank that only sends, in a reduction or a broadcast. */
    rc_family sender_released_fraction_by_bytes;
} rc_mpi_overlap;

/** With all ranks arriving together. A halo exchange has two neighbours. */
typedef struct {
    rc_family time_s_by_bytes;
    rc_family nonblocking_time_s_by_bytes; /**< Started, and at once waited for. */
    rc_mpi_overlap unpolled, polled;
} rc_mpi_operation;

typedef struct {
    const char *library;
    rc_figure ranks, nodes; /**< Of the job that measured. */
    rc_mpi_link within_node, between_nodes;
    rc_mpi_operation operations[RC_MPI_OPERATIONS];
} rc_mpi;

/** The operations' names, as keys of a profile and as tests of raw measurements. */
static inline const char *rc_mpi_operation_name(int operation)
{
    static const char *const names[] = {"barrier", "reduce", "allreduce", "broadcast", "halo"};
    return names[operation];
}

#endif
