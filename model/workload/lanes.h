/* Evaluates the steering nodes of a graph for several iterations at once, one to a lane. */
#ifndef RC_WORKLOAD_LANES_H
#define RC_WORKLOAD_LANES_H

#include "model/workload/workload.h"

typedef uint32_t rc_mask;

typedef struct {
    const rc_graph *graph;
    const rc_binding *binding;
    int width;
    rc_value *values; /**< `width` for each node, by id. */
    rc_value *slots;  /**< `width` for each slot. */
    uint64_t seed;    /**< Names the sample, so that each has its own random draws. */
    uint64_t draws;
    double steps; /**< Nodes evaluated: the measure of the analysis's own work. */
    const char *fault;
    int fault_line;
    const rc_node *overrun; /**< An access that the tally saw pass the end of its array. */
} rc_lanes;

rc_lanes *rc_lanes_create(const rc_graph *graph, const rc_binding *binding, int width);
void rc_lanes_destroy(rc_lanes *lanes);

/** Gives every lane the values, or only the slots, of the first lane of `source`. */
void rc_lanes_load(rc_lanes *lanes, const rc_lanes *source, bool slots_only);

static inline rc_mask rc_lanes_all(const rc_lanes *lanes)
{
    return (rc_mask)((1ULL << lanes->width) - 1);
}

static inline rc_value *rc_lanes_of(const rc_lanes *lanes, const rc_node *node)
{
    return lanes->values + (size_t)node->id * lanes->width;
}

static inline rc_value *rc_lanes_slot(const rc_lanes *lanes, int slot)
{
    return lanes->slots + (size_t)slot * lanes->width;
}

static inline double rc_lanes_number(const rc_lanes *lanes, const rc_node *node, int lane)
{
    rc_value value = rc_lanes_of(lanes, node)[lane];
    return rc_type_is_real(node->type) ? value.real : (double)value.integer;
}

/** Uniform in [0, 1), and the same in every run of the analysis. */
double rc_lanes_random(rc_lanes *lanes);

/** Records the first reason why the program cannot be analysed. */
void rc_lanes_fail(rc_lanes *lanes, const rc_node *node, const char *fault);

/** Evaluates a node that is not control flow. Only sets and faults heed the mask. */
void rc_lanes_evaluate(rc_lanes *lanes, const rc_node *node, rc_mask mask);

/** The lanes in which the node is not zero. */
rc_mask rc_lanes_test(const rc_lanes *lanes, const rc_node *node);

/** Byte offset of an access within its array. */
int64_t rc_lanes_address(const rc_lanes *lanes, const rc_node *node, int lane);

/** A counted loop's iterations by its bounds; infinite for a while loop or a step below 1. */
double rc_lanes_trips(const rc_lanes *lanes, const rc_loop *loop, int lane);

/** The same, for a loop that is entered: a counted one that would never end is a fault. */
double rc_lanes_checked_trips(rc_lanes *lanes, const rc_loop *loop, int lane);

/** Puts a counted loop's counter at the given iteration. */
void rc_lanes_seek(rc_lanes *lanes, const rc_loop *loop, int lane, double iteration);

#endif
