/* What a profile knows of a CPU. A "thread_" figure is for one thread running alone; other rates
 * are for all the threads that were profiled. */
#ifndef RC_PROFILE_CPU_H
#define RC_PROFILE_CPU_H

#include "model/profile/figure.h"
#include "model/profile/mpi.h"
#include "model/profile/operations.h"

enum {
    RC_MAX_CACHES = 4,
    RC_MAX_CORE_KINDS = 4,
};

/** Bandwidths count the bytes that the code names, without write-allocate traffic. */
typedef enum {
    RC_MIX_READ,
    RC_MIX_WRITE,
    RC_MIX_COPY,
    RC_MIX_TRIAD,
    RC_MIX_UPDATE,   /**< Stores to what it has just loaded. */
    RC_MIX_WRITE_NT, /**< Non-temporal stores, which bypass the caches. These three are optional. */
    RC_MIX_COPY_NT,
    RC_MIX_TRIAD_NT,
    RC_MIX_COUNT,
} rc_mix;

/** Width `w` has `128 << w` bits. */
typedef enum {
    RC_VECTOR_128,
    RC_VECTOR_256,
    RC_VECTOR_512,
    RC_VECTOR_COUNT,
} rc_vector_width;

/** A fused multiply-add is one operation, and each lane of a vector counts. The helper operation
 *  that a test needs is subtracted from the latency; in the rates it overlaps. */
typedef struct {
    rc_figure thread_rate_per_s;
    rc_figure rate_per_s;
    rc_figure latency_s; /**< For scalars only. */
} rc_cpu_operation;

/** Has values only for widths up to the CPU's `vector_bits`. */
typedef struct {
    rc_cpu_operation fma, add, divide, sqrt;
} rc_cpu_vector;

/** A cache, or main memory. */
typedef struct {
    rc_figure capacity_bytes;       /**< One instance, as advertised. */
    rc_figure total_capacity_bytes; /**< All instances that the threads reach, as advertised. */
    rc_figure usable_bytes;         /**< What one thread could keep in it. Caches only. */
    rc_figure total_usable_bytes;   /**< What all threads could keep in it. Caches only. */
    rc_figure ways;                 /**< Caches only. */
    rc_figure latency_s;
    rc_figure thread_bytes_per_s[RC_MIX_COUNT];
    rc_figure bytes_per_s[RC_MIX_COUNT];
} rc_cpu_level;

/** Optional: given only where the cores differ. The fastest kind comes first. */
typedef struct {
    rc_figure cores;
    rc_figure thread_fma_per_s; /**< Double precision, at the widest vector. */
} rc_core_kind;

/** The part of the machine that the process was allowed to use. */
typedef struct {
    rc_figure threads, cores, sockets, numa_nodes;
    rc_figure vector_bits, line_bytes, page_bytes;
    rc_core_kind kinds[RC_MAX_CORE_KINDS];
} rc_cpu_topology;

typedef struct {
    rc_figure branch_miss_s;
    rc_curve branch_s_by_percent_taken; /**< Optional, as are those below. One random branch. */
    rc_curve issues_per_s_by_threads;   /**< Independent mixed instructions. */
    rc_curve loads_per_s_by_threads;    /**< Scalar, from L1. */
    rc_curve stores_per_s_by_threads;
    rc_figure store_forward_s;
    rc_figure multiply_latency_s;    /**< On some cores, less than a fused multiply-add's. */
    rc_curve step_s_by_chain_length; /**< Short dependent chains, independent of one another. */
} rc_cpu_core;

/** By the size of all the data accessed. */
typedef struct {
    rc_curve latency_s_by_bytes;
    rc_curve huge_page_latency_s_by_bytes;   /**< Optional. */
    rc_family random_reads_per_s_by_bytes;   /**< 4 bytes each. */
    rc_family random_updates_per_s_by_bytes; /**< Optional. */
    rc_family column_reads_per_s_by_bytes;   /**< Optional: each read on another page. */
} rc_cpu_access;

typedef struct {
    rc_figure tlb_reach_bytes;     /**< With ordinary pages. */
    rc_figure tlb_miss_s;          /**< Added to a dependent access far beyond the reach. */
    rc_curve tlb_extra_s_by_bytes; /**< Optional. */
    rc_figure thread_first_touch_bytes_per_s;
    rc_figure first_touch_bytes_per_s;
    rc_figure remote_read_bytes_per_s; /**< Optional: from another NUMA node. */
    rc_figure remote_latency_s;        /**< Optional. */
} rc_cpu_pages;

/** Atomic additions by all threads, to addresses drawn from so many distinct ones. */
typedef struct {
    rc_curve i32_per_s_by_addresses;
    rc_curve f64_per_s_by_addresses;
    rc_figure thread_i32_per_s; /**< Uncontended, in L1. */
    rc_figure thread_f64_per_s;
} rc_cpu_atomics;

typedef struct {
    rc_curve fork_join_s_by_threads; /**< An empty parallel region. */
    rc_curve barrier_s_by_threads;   /**< Optional, as are those below. */
    rc_curve reduction_s_by_threads;
    rc_curve dynamic_chunk_s_by_threads;
    rc_curve critical_s_by_threads;
} rc_cpu_openmp;

/** Optional. Bandwidths are the best that were seen; a typical run gets this share of them, which
 *  is near 1 on a machine that is not shared. */
typedef struct {
    rc_curve cache_share_by_threads;
    rc_curve memory_share_by_threads;
} rc_cpu_typical;

typedef struct {
    rc_cpu_topology topology;
    rc_figure clock_hz;             /**< With one thread busy. */
    rc_figure all_threads_clock_hz; /**< Dependent additions per second in each thread. */
    rc_curve fma_per_s_by_threads;  /**< Double precision, at the widest vector. */
    rc_cpu_operation real[RC_PRECISION_COUNT][RC_COST_COUNT]; /**< Scalar. */
    rc_cpu_operation integer[RC_INTEGER_COUNT];
    rc_cpu_vector vector[RC_VECTOR_COUNT][RC_PRECISION_COUNT];
    rc_cpu_core core;
    int cache_count; /**< At least 1. */
    rc_cpu_level caches[RC_MAX_CACHES];
    rc_cpu_level memory; /**< Its bytes_per_s[RC_MIX_READ] is the device's headline figure. */
    rc_family bytes_per_s_by_bytes[RC_MIX_COUNT]; /**< Optional, except for read and triad. */
    rc_cpu_typical typical;
    rc_cpu_access access;
    rc_cpu_pages pages;
    rc_cpu_atomics atomics;
    rc_cpu_openmp openmp;
    rc_mpi mpi;
} rc_cpu;

/** The caches from 0 for L1, and main memory at `cache_count`. */
static inline const rc_cpu_level *rc_cpu_level_at(const rc_cpu *cpu, int index)
{
    return index < cpu->cache_count ? &cpu->caches[index] : &cpu->memory;
}

#endif
