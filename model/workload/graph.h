/* A descriptor as an optimising compiler would leave it: single operations in nested blocks, with
 * repeated expressions shared, invariants hoisted, and array accumulators kept in registers.
 * The graph depends on neither the sizes nor the device. */
#ifndef RC_WORKLOAD_GRAPH_H
#define RC_WORKLOAD_GRAPH_H

#include "model/descriptor/program.h"

typedef struct rc_node rc_node;
typedef struct rc_block rc_block;
typedef struct rc_loop rc_loop;
typedef struct rc_region rc_region;

enum {
    RC_MAX_LOOP_DEPTH = 24
};

typedef enum {
    RC_NODE_CONSTANT,
    RC_NODE_COUNTER, /**< Of `loop`. */
    RC_NODE_GET,     /**< Reads `slot`: a scalar, or an array element kept in a register. */
    RC_NODE_SET,     /**< Writes args[0] to `slot`. Neither this nor a get is an instruction. */
    RC_NODE_OPERATOR,
    RC_NODE_SELECT,
    RC_NODE_CAST,
    RC_NODE_CALL,
    RC_NODE_OPAQUE,
    RC_NODE_LOAD,   /**< Element args[0] of `access`; args[1] subscripts a member array. */
    RC_NODE_STORE,  /**< Likewise, writing args[2]. */
    RC_NODE_ATOMIC, /**< Likewise, combining args[2] with it by `op`. */
    RC_NODE_LOOP,   /**< Repeats `body`. A counted loop's args are from, to and step. */
    RC_NODE_IF,     /**< Runs `body` where args[0] is not zero, else `otherwise`, if any. */
    RC_NODE_JUMP,   /**< To the end of `target`, a loop or a scope; NULL ends the call. */
    RC_NODE_SCOPE,  /**< Runs `body`: a labelled block, or what follows a possible jump. */
    RC_NODE_CRITICAL,
    RC_NODE_KERNEL, /**< `body` holds the invariants, then the parallel loops. */
    RC_NODE_STEP,   /**< The barrier, copy, wait or communication in `stmt`. */
} rc_node_kind;

/** One load, store or atomic update in the optimised code. */
typedef struct {
    int id; /**< Position in its region's `accesses`. */
    const rc_node *node;
    const rc_variable *array; /**< A scalar, for an atomic update of one. */
    const rc_field *field;
    int bytes;
    /** Where the source has it. That is deeper than `node->block` if it was moved out of a loop,
     *  which a compiler may do only where no other array can overlap this one. */
    const rc_block *source_block;
} rc_access;

struct rc_node {
    rc_node_kind kind;
    int id;
    int line;
    rc_type type; /**< Of the result. A comparison's operands have the type of args[0]. */
    rc_operator op;
    rc_node *args[3];
    rc_value value;
    int slot;
    const rc_builtin *builtin;
    const rc_opaque *opaque;
    rc_access *access;
    rc_loop *loop;
    rc_block *block; /**< Where it executes, once for each execution of the block. */
    rc_block *body, *otherwise;
    const rc_node *target;
    const rc_stmt *stmt;
    rc_region *region;   /**< The region that starts at this node, or NULL. */
    const rc_node *odds; /**< Of an if: the stated probability, or NULL. */
    bool odds_inverted;

    uint32_t loops;  /**< Bit d: the value may change with the enclosing loop at depth d. */
    bool live;       /**< Its value is used, or it has an effect. Dead nodes cost nothing. */
    bool steers;     /**< Decides a branch, a bound or an address, so the analysis evaluates it. */
    bool index_only; /**< Used only to form addresses. */
    bool exact;      /**< Sums and products on the way to an address or a bound: must not wrap. */
    bool linear;     /**< An integer that changes by a fixed step in its innermost loop. */
    bool fused;      /**< A real product that every user absorbs into a fused multiply-add. */
    bool sampled;    /**< Depends on array contents or on earlier iterations of its region. */
    bool unknown;    /**< Outside regions: depends on what a kernel computed. */
};

struct rc_block {
    int id; /**< In pre-order, so the blocks inside this one are those below `end`. */
    int end;
    int depth;
    rc_block *parent;
    rc_node *owner;
    rc_loop *loop;     /**< The innermost loop around it, or NULL. */
    rc_region *region; /**< NULL for host code between regions. */
    GPtrArray *nodes;  /**< Of rc_node *, in execution order. */
    GPtrArray *steps;  /**< Those of `nodes` that the analysis runs. */
    int source_flops;  /**< Real +, -, * and / as written here, before any optimisation. */
    double opaque_flops;
    bool counted; /**< Its executions follow from the sizes alone, and are summed exactly. */
};

/** A scalar that one iteration of a loop hands to the next. */
typedef struct {
    int slot;
    rc_type type;
    bool additive; /**< The loop only ever adds to it. */
    bool steers;
} rc_carried;

struct rc_loop {
    int id;
    int depth; /**< 0 for an outermost loop, counting host loops and parallel ones. */
    rc_node *node;
    rc_loop *parent;
    rc_node *counter; /**< NULL for a while loop, whose body starts with its exit tests. */
    int counter_slot;
    const rc_node *trips; /**< The stated trip count, or NULL. */
    bool down;
    bool parallel;
    bool innermost;
    bool shapes;     /**< The work inside it, or its strides, differ from iteration to iteration. */
    bool branches;   /**< A branch between regions depends on the iteration. */
    GArray *carried; /**< Of rc_carried. */
    GPtrArray *exits; /**< Of rc_node *: the jumps that end it early. */
};

/** What is timed as a unit: a kernel, or a serial loop nest with no kernel inside. */
struct rc_region {
    int id;
    const char *name;
    rc_node *node;
    const rc_kernel *kernel; /**< NULL for serial code. */
    GPtrArray *ranges;       /**< Of rc_loop *: the parallel loops, outermost first. */
    GPtrArray *accesses;     /**< Of rc_access *. */
    GPtrArray *inputs;       /**< Of rc_node *: steering values that come from outside. */
    bool sampled;            /**< Some branch, bound or address depends on data. */
    bool steers_later;       /**< Serial code that computes something that steers later code. */
};

/** A change to the code, to ask what it would gain. Zero changes nothing. */
typedef struct {
    bool single_precision; /**< Arrays of records keep their layout. */
    const rc_stmt *kernel; /**< A kernel statement, and what to lower in its place. */
    const rc_stmt *replacement;
    const rc_variable *transposed; /**< Stored by columns, where its rows have `row_bytes`. */
    int64_t row_bytes;
} rc_variant;

typedef struct {
    const rc_descriptor *descriptor;
    rc_variant variant;
    rc_block *root;
    GPtrArray *nodes;             /**< Of rc_node *, by id; an argument comes before its users. */
    GPtrArray *blocks;            /**< Of rc_block *, by id. */
    GPtrArray *loops;             /**< Of rc_loop *, by id. */
    GPtrArray *regions;           /**< Of rc_region *, in program order. */
    const rc_block **stmt_blocks; /**< By statement id. */
    int slot_count;               /**< The first slots are the descriptor's variables, by id. */
} rc_graph;

/** Builds the graph in `arena`. Fails only past the limits on its size and its depth. */
rc_status rc_graph_build(rc_arena *arena, const rc_descriptor *descriptor,
                         const rc_variant *variant, rc_graph **out, rc_error *err);

static inline rc_node *rc_block_node(const rc_block *block, guint index)
{
    return g_ptr_array_index(block->nodes, index);
}

static inline rc_node *rc_graph_node(const rc_graph *graph, guint id)
{
    return g_ptr_array_index(graph->nodes, id);
}

static inline rc_block *rc_graph_block(const rc_graph *graph, int id)
{
    return g_ptr_array_index(graph->blocks, id);
}

static inline rc_access *rc_region_access(const rc_region *region, guint id)
{
    return g_ptr_array_index(region->accesses, id);
}

/** Whether `inner` is `outer` or lies inside it. */
static inline bool rc_block_contains(const rc_block *outer, const rc_block *inner)
{
    return inner->id >= outer->id && inner->id < outer->end;
}

static inline bool rc_node_compares(const rc_node *node)
{
    return node->kind == RC_NODE_OPERATOR && node->op >= RC_OP_LESS && node->op <= RC_OP_NOT_EQUAL;
}

/** Whether an if does nothing but leave a loop or a scope. */
static inline bool rc_node_is_exit(const rc_node *node)
{
    return node->kind == RC_NODE_IF && !node->otherwise && node->body->nodes->len == 1 &&
           rc_block_node(node->body, 0)->kind == RC_NODE_JUMP;
}

#endif
