/* What a descriptor does at given sizes: how often each block runs, and how each access moves. */
#ifndef RC_WORKLOAD_WORKLOAD_H
#define RC_WORKLOAD_WORKLOAD_H

#include "model/descriptor/binding.h"
#include "model/workload/graph.h"
#include "roofcast/predict.h"

enum {
    RC_LANES = 32,       /**< Parallel iterations are sampled in warps of this many. */
    RC_WORK_SLICES = 32, /**< Equal parts of the iteration space whose work is kept apart. */
    RC_SCATTER_TIERS = 32,
};

typedef struct {
    double executions;      /**< Summed over all iterations of one run of the region. */
    double warp_executions; /**< By warps with at least one active lane. */
    /** How often a CPU would guess wrongly whether to enter it: for the body of an if, or for
     *  the body of a loop whose trip count varies. */
    double surprises;
} rc_block_stats;

/** A share of an irregular access's executions that falls evenly on so many bytes. The first steps
 *  of a search, for one, all land on the same few lines. */
typedef struct {
    double share;
    double bytes;
} rc_tier;

typedef struct {
    /** By loop depth: bytes from one iteration to the next, or NaN where there is no pattern. */
    double stride_bytes[RC_MAX_LOOP_DEPTH];
    double origin_bytes; /**< The address in the array when every loop is at its start. */
    bool irregular;      /**< Some stride is NaN. */
    double span_bytes;   /**< The part of the array that it can reach. */
    rc_tier tiers[RC_SCATTER_TIERS + 1]; /**< If irregular; the smallest first. */
    int tier_count;

    /* Means over the requests of a warp. */
    double sectors;     /**< Distinct 32-byte sectors. */
    double lines;       /**< Distinct 128-byte lines. */
    double addresses;   /**< Distinct elements. */
    double bank_passes; /**< Passes over 32 four-byte banks. */
    double tag_passes;  /**< Passes over a tag store that looks up four lines at once. */
} rc_access_stats;

/** A kernel at the counts depth, evaluated for one launch. */
typedef struct {
    rc_type precision;
    double flops, integer_ops, special_ops;
    double bytes_read, bytes_written;
    double random_accesses, atomics, atomic_addresses;
} rc_counted_work;

/** One run of a region, standing for `runs` that are alike. A kernel whose size changes with a host
 *  loop has several. */
typedef struct {
    const rc_graph *graph;
    const rc_region *region;
    double runs;
    double items;                  /**< Parallel iterations; 1 for serial code. */
    double block_items;            /**< Threads per block where the source sets them, else 0. */
    double chunk_items;            /**< The schedule's chunk where the source sets one, else 0. */
    double flops;                  /**< As the source counts them. */
    const rc_counted_work *counts; /**< For a counts kernel, which has no blocks or accesses. */
    rc_block_stats *blocks;        /**< By block id. */
    rc_access_stats *accesses;     /**< By access id. */
    const double *array_bytes;     /**< By variable id. */
    double slices[RC_WORK_SLICES]; /**< Work along the iteration space, relative to the mean. */
    double slowest_warp;           /**< The largest work of one warp, relative to the mean. */
    double touched_bytes;          /**< Distinct bytes that one run touches, in whole lines. */
    double warm_bytes; /**< Distinct bytes that the program touches between two of its runs. */
} rc_instance;

/** Copies over the link that are alike. */
typedef struct {
    const rc_variable *array; /**< NULL for a copy step that names none. */
    bool to_device;
    double bytes;
    double count;
    bool per_call; /**< Made once on the way in or out, so resident data would not need it. */
} rc_shipment;

/** Communication steps that are alike. */
typedef struct {
    const rc_stmt *stmt;
    double bytes;
    double count;
} rc_message;

struct rc_workload {
    rc_arena *arena;
    const rc_descriptor *descriptor;
    rc_binding *binding;
    rc_graph *graph;
    GPtrArray *instances;   /**< Of rc_instance *, ordered by region. */
    GArray *transfers;      /**< Of rc_shipment, as the plain port makes them. */
    GArray *messages;       /**< Of rc_message. */
    GPtrArray *assumptions; /**< Of const char *. */
    double *executions;     /**< By block id, over the whole call. */
    double *array_bytes;    /**< By variable id. */
    bool *on_device;        /**< By variable id: the arrays that kernels use. */
    bool guessed_work; /**< The amount of work rests on assumed data, stated costs or counts. */
    const rc_node *overrun; /**< An access seen to pass the end of its array, or NULL. */
    double flops;
    double launches;
    double parallel_items; /**< Over all launches. */
    double waits;          /**< Wait steps executed. */
    double host_bytes;     /**< All the data. */
    double device_bytes;   /**< The data that kernels use. */
};

/** As rc_workload_create(), for the code with a change. */
rc_status rc_workload_vary(const rc_descriptor *descriptor, const rc_size *sizes, size_t size_count,
                           const rc_variant *variant, rc_workload **out, rc_error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_workload, rc_workload_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_prediction, rc_prediction_destroy)

/** Whether a region is launched on a GPU, rather than left on the host. */
static inline bool rc_region_is_parallel(const rc_region *region)
{
    return region->kernel && (!region->kernel->counts || region->kernel->counts->items);
}

static inline const rc_instance *rc_workload_instance(const rc_workload *workload, guint index)
{
    return g_ptr_array_index(workload->instances, index);
}

static inline double rc_instance_executions(const rc_instance *instance, const rc_block *block)
{
    return instance->blocks[block->id].executions;
}

/** The share of the work that lies in the first `fraction` of the iterations. */
static inline double rc_instance_work_before(const rc_instance *instance, double fraction)
{
    double work = 0;
    for (int i = 0; i < RC_WORK_SLICES; i++)
        work += instance->slices[i] * CLAMP(fraction * RC_WORK_SLICES - i, 0, 1);
    return work / RC_WORK_SLICES;
}

/** Mean iterations each time the loop is entered. */
static inline double rc_instance_trips(const rc_instance *instance, const rc_loop *loop)
{
    double entries = rc_instance_executions(instance, loop->node->block);
    return entries > 0 ? rc_instance_executions(instance, loop->node->body) / entries : 0;
}

#endif
