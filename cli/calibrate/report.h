/* Showing what calibration found. */
#ifndef CLI_CALIBRATE_REPORT_H
#define CLI_CALIBRATE_REPORT_H

#include "cli/cli.h"
#include "roofcast/calibrate.h"

typedef struct {
    const char *device;
    rc_calibration *calibration;
} cli_fit;

/** `fits` holds cli_fit elements. */
void cli_fits_print(const GArray *fits, cli_format format);

#endif
