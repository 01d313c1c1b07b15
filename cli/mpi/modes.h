/* The jobs of `roofcast mpi`, and what they share. */
#ifndef CLI_MPI_MODES_H
#define CLI_MPI_MODES_H

#include <math.h>

#include "cli/cli.h"
#include "roofcast/mpi.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_mpi_prediction, rc_mpi_prediction_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_mpi_runs, rc_mpi_runs_destroy)

typedef struct {
    const cli_args *args;
    rc_profile *profile;
    const GArray *ranks; /**< Of doubles, all whole; empty without --ranks. */
    rc_mpi_options options;
    rc_mpi_launch launch;
} cli_mpi;

rc_status cli_mpi_forecast(const cli_mpi *mpi, rc_error *err);
rc_status cli_mpi_check(const cli_mpi *mpi, rc_error *err);
rc_status cli_mpi_measure(const cli_mpi *mpi, rc_error *err);

/** Prints the profile's MPI figures. */
rc_status cli_mpi_show(const cli_mpi *mpi, rc_error *err);

/** The share of the blocking form's time or energy that another form saves. */
static inline double cli_mpi_gain(double blocking, double other)
{
    return 1 - other / blocking;
}

/** A gain with its sign, such as "+12%". */
static inline cli_quantity cli_mpi_gain_text(double gain)
{
    cli_quantity text = {"-"};
    if (isfinite(gain))
        g_snprintf(text.text, sizeof text.text, fabs(gain) < 0.005 ? "%.0f%%" : "%+.0f%%",
                   round(100 * gain) + 0.0);
    return text;
}

#endif
