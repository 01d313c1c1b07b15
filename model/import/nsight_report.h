/* The metrics of an Nsight Compute CSV, in either of its layouts. */
#ifndef RC_IMPORT_NSIGHT_REPORT_H
#define RC_IMPORT_NSIGHT_REPORT_H

#include "model/import/importer.h"

typedef enum {
    RC_NCU_THREADS,
    RC_NCU_DURATION,
    RC_NCU_CYCLES,
    RC_NCU_MULTIPROCESSORS,
    RC_NCU_L2_CAPACITY,
    RC_NCU_WARP_INSTRUCTIONS,
    RC_NCU_F32, /**< Thread instructions of any kind in that precision. */
    RC_NCU_F64,
    RC_NCU_FADD, /**< From here to RC_NCU_DFMA in this order. */
    RC_NCU_FMUL,
    RC_NCU_FFMA,
    RC_NCU_DADD,
    RC_NCU_DMUL,
    RC_NCU_DFMA,
    RC_NCU_INTEGER,
    RC_NCU_MEMORY_READ,
    RC_NCU_MEMORY_WRITTEN,
    RC_NCU_MEMORY_BYTES,
    RC_NCU_MEMORY_RATE,
    RC_NCU_L2_READ_SECTORS,
    RC_NCU_L2_WRITTEN_SECTORS,
    RC_NCU_MEMORY_SHARE, /**< These are fractions of the GPU's peak. */
    RC_NCU_COMPUTE_SHARE,
    RC_NCU_METRIC_COUNT,
} rc_ncu_metric;

/** The launches of one kernel with one geometry. */
typedef struct {
    const char *name; /**< As the report gives it, with its parameters. */
    int line;
    double launches;
    double metrics[RC_NCU_METRIC_COUNT]; /**< Means in base units; NaN where not reported. */
} rc_ncu_kernel;

/** @param[out] kernels Of rc_ncu_kernel, in the order of their first launches; lives in `arena`. */
rc_status rc_ncu_read(rc_arena *arena, const rc_import_file *file, GArray **kernels, rc_error *err);

#endif
