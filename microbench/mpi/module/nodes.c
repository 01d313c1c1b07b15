/* Profiles every node of the job at once, and collects the profiles on rank 0. */
#include <sched.h>
#include <stdio.h>

#include "microbench/mpi/module/bench.h"
#include "model/support/table.h"

/* A launcher binds each rank to a part of its node, and the profile is to be of all those parts. */
static void take_over_cpus(MPI_Comm node)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    sched_getaffinity(0, sizeof cpus, &cpus);
    MPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_BYTE, MPI_BOR, node);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

static void append_profile(GString *row, rc_measure_options options)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(name, &length);
    options.name = name;
    rc_profile *profile = NULL;
    rc_error err;
    rc_status status = rc_measure(&options, &profile, &err);
    char *yaml = status == RC_OK ? rc_profile_to_yaml(profile) : NULL;
    rc_csv_put_text(row, name, ',');
    rc_csv_put_number(row, status, 0, ',');
    rc_csv_put_text(row, yaml ? yaml : err.message, '\n');
    rc_text_free(yaml);
    rc_profile_destroy(profile);
}

static void print_rows(int ranks)
{
    for (int rank = 1; rank < ranks; rank++) {
        MPI_Status message;
        int bytes = 0;
        MPI_Probe(rank, 0, MPI_COMM_WORLD, &message);
        MPI_Get_count(&message, MPI_CHAR, &bytes);
        g_autofree char *row = g_malloc0(bytes + 1);
        MPI_Recv(row, bytes, MPI_CHAR, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        fputs(row, stdout);
    }
}

void bench_nodes(const rc_measure_options *options)
{
    int rank = 0, ranks = 0, rank_in_node = 0;
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_in_node);
    take_over_cpus(node);

    g_autoptr(GString) row = g_string_new("");
    if (rank_in_node == 0)
        append_profile(row, *options);
    bench_leave(node);
    if (rank == 0) {
        printf("node,status,text\n%s", row->str);
        print_rows(ranks);
    } else {
        MPI_Send(row->str, (int)row->len, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
}
