/* A cluster's nodes side by side, for `profile` under a launcher and for `mpi --nodes`. */
#ifndef CLI_MPI_NODES_H
#define CLI_MPI_NODES_H

#include "cli/cli.h"
#include "roofcast/measure.h"

/** Measures every node of this job. Rank 0 saves each beside `path`, and the typical one in it. */
rc_status cli_nodes_profile(const cli_args *args, const rc_measure_options *options,
                            const char *path, rc_error *err);

/** Compares the profiles that the operands name. @return RC_EFAILED if one lags. */
rc_status cli_nodes_compare(const cli_args *args, rc_error *err);

#endif
