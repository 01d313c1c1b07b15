/* Adds nodes to a graph, sharing equal values and hoisting invariant ones as they come. */
#ifndef RC_WORKLOAD_BUILDER_H
#define RC_WORKLOAD_BUILDER_H

#include "model/workload/graph.h"

typedef struct {
    rc_arena *arena;
    rc_graph *graph;
    rc_block *block;
    int line;
    bool aliasing;     /**< Arrays without `restrict` may overlap, as in CUDA source. */
    GHashTable *known; /**< The values computed so far. */
    GArray *slots;
    GPtrArray *written; /**< By loop id: a flag per variable that the loop changes. */
    int *versions;      /**< By variable id: changes whenever the array may have. */
    GArray *promotions; /**< Of rc_promotion, for the loops now open. */
} rc_builder;

/** An array element that lives in a register while a loop runs. */
typedef struct {
    const rc_expr *element;
    int slot;
    const rc_block *source_block;
} rc_promotion;

void rc_builder_init(rc_builder *builder, rc_arena *arena, const rc_descriptor *descriptor);
void rc_builder_clear(rc_builder *builder);

/** Adds a copy of `node` to the current block. */
rc_node *rc_builder_effect(rc_builder *builder, rc_node node);

/** Finds or adds a node without effects, in the outermost block where it is valid. */
rc_node *rc_builder_value(rc_builder *builder, rc_node node);

/** Creates a control node and enters its body. The node joins its block when the body is closed,
 *  after whatever was hoisted out of it. */
rc_node *rc_builder_open(rc_builder *builder, rc_node node);

/** Opens a loop that changes the variables flagged in `written`. */
rc_loop *rc_builder_open_loop(rc_builder *builder, rc_node node, const guint8 *written);

/** Leaves the body of an if for its other side. */
void rc_builder_open_otherwise(rc_builder *builder, rc_node *branch);

/** Closes blocks until `block` is the current one; NULL closes all. */
void rc_builder_close(rc_builder *builder, const rc_block *block);

/** A new slot that changes whenever `array` does, or a temporary for NULL. */
int rc_builder_slot(rc_builder *builder, rc_type type, const rc_variable *array);
rc_node *rc_builder_get(rc_builder *builder, int slot);
void rc_builder_set(rc_builder *builder, int slot, rc_node *value);

/** Gives a slot a known value with no node, as a loop does for its counter. */
void rc_builder_define(rc_builder *builder, int slot, rc_node *value);

/** Adds a load, store or atomic node for `target`, an element or a scalar. */
rc_node *rc_builder_access(rc_builder *builder, rc_node node, const rc_expr *target);

/** Forgets what arrays hold, as after a barrier. */
void rc_builder_forget(rc_builder *builder);

/* lower_expr.c */
rc_node *rc_lower_expr(rc_builder *builder, const rc_expr *expr);

/** A load, store or atomic node with its subscripts, ready for rc_builder_access(). */
rc_node rc_lower_address(rc_builder *builder, rc_node_kind kind, const rc_expr *target);
rc_promotion *rc_lower_promotion(const rc_builder *builder, const rc_expr *element);

/* flow.c: sets the flags of every node, block, loop and region of a complete graph. */
void rc_graph_annotate(rc_arena *arena, rc_graph *graph);

/* variation.c, a part of that: how values and work change from iteration to iteration. */
void rc_graph_mark_variation(rc_arena *arena, rc_graph *graph);

#endif
