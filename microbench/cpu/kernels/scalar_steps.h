/* Chains of the scalar operations that have no vector kernel: libm calls and integer arithmetic. */
#ifndef RC_MICROBENCH_SCALAR_STEPS_H
#define RC_MICROBENCH_SCALAR_STEPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RC_SCALAR_CHAINS = 8,
};

/** A function of x, then one addition or multiplication that keeps x in its ordinary range. */
typedef enum {
    RC_CALL_EXP,     /**< exp(-0.7 x) */
    RC_CALL_LOG,     /**< log(x) + 2 */
    RC_CALL_SIN,     /**< sin(x) + 0.5 */
    RC_CALL_COS,     /**< cos(x) + 0.5 */
    RC_CALL_POW,     /**< pow(x, 0.7) + 0.5 */
    RC_CALL_TANH,    /**< tanh(x) + 0.5 */
    RC_CALL_ERFC,    /**< erfc(x) + 0.5 */
    RC_CALL_CONVERT, /**< (int)x + 0.5 */
    RC_CALL_COUNT,
} rc_call;

/** Takes one chain if `dependent`, and otherwise RC_SCALAR_CHAINS, through `steps` steps, from
 *  starts between 1 and 2. @return Their mean, which converges on the step's fixed point. */
double rc_call_chains(rc_call call, bool single, bool dependent, size_t steps);

typedef enum {
    RC_INTEGER_ADD, /**< One cycle on every core, so its chain gives the clock rate. */
    RC_INTEGER_MUL_ADD_32,
    RC_INTEGER_SHIFT_XOR_32,
    RC_INTEGER_DIV_ADD_32,
    RC_INTEGER_MUL_ADD_64,
    RC_INTEGER_DIV_ADD_64,
    RC_INTEGER_COUNT,
} rc_integer_step;

/** Likewise for integers, with `steps` a multiple of 8. @return The sum of the chains. */
uint64_t rc_integer_chains(rc_integer_step step, bool dependent, size_t steps);

/** What rc_integer_chains must return, from a plain loop over one chain at a time. */
uint64_t rc_integer_reference(rc_integer_step step, bool dependent, size_t steps);

#endif
