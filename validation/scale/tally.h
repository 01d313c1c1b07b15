/* What the marker library writes when a process ends: one file in $ROOFCAST_REGIONS, holding
 * RC_TALLY_MAGIC and then, for each region that each thread visited, an rc_tally, its samples and
 * the region's path. The path lists the names from the outermost in, each ended by a zero byte. */
#ifndef RC_SCALE_TALLY_H
#define RC_SCALE_TALLY_H

#include <stdint.h>

#define RC_TALLY_FOLDER_VARIABLE "ROOFCAST_REGIONS"
#define RC_TALLY_OMPT_VARIABLE "ROOFCAST_OMPT"
#define RC_TALLY_MAGIC "rctally1"

/** Starts the name of an OpenMP region: then come its address in hex, a space and its file. */
#define RC_TALLY_ADDRESS '\1'

enum {
    RC_TALLY_SAMPLES = 1024,
    RC_TALLY_MAX_REGIONS = 1024,
    RC_TALLY_MAX_DEPTH = 64,
    RC_TALLY_MAX_THREADS = 4096,
};

typedef struct {
    char magic[8];
    uint64_t rank;
    uint64_t dropped;   /**< Visits beyond the limits. */
    uint64_t unmatched; /**< Ends without a beginning, and beginnings without an end. */
} rc_tally_header;

typedef struct {
    uint64_t thread;
    uint64_t visits;
    uint64_t useful_ns;
    uint64_t led_ns; /**< The time, waiting included, of the OpenMP teams that this thread led. */
    uint64_t first_ns, last_ns;
    uint32_t sample_count; /**< Floats: the useful nanoseconds of single visits. */
    uint32_t path_bytes;
} rc_tally;

#endif
