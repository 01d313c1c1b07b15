/* The kinds of arithmetic that profiles time. */
#ifndef RC_PROFILE_OPERATIONS_H
#define RC_PROFILE_OPERATIONS_H

/** Work on real numbers. A built-in function costs a multiple of one of these. */
typedef enum {
    RC_COST_ADD, /**< Also a subtraction or a multiplication. */
    RC_COST_FMA,
    RC_COST_CONVERT, /**< To or from an integer. */
    RC_COST_DIVIDE,
    RC_COST_SQRT,
    RC_COST_EXP,
    RC_COST_LOG,
    RC_COST_SIN,
    RC_COST_COS,
    RC_COST_POW,
    RC_COST_TANH,
    RC_COST_ERFC,
    RC_COST_RECIPROCAL,
    RC_COST_MIN,
    RC_COST_COUNT,
} rc_cost_class;

typedef enum {
    RC_INTEGER_SIMPLE,   /**< An addition, shift or bitwise operation. */
    RC_INTEGER_MULTIPLY, /**< With its addition. */
    RC_INTEGER_DIVIDE,   /**< By a value unknown to the compiler. */
    RC_INTEGER_MULTIPLY_64,
    RC_INTEGER_DIVIDE_64,
    RC_INTEGER_COUNT,
} rc_integer_class;

typedef enum {
    RC_SINGLE,
    RC_DOUBLE,
    RC_PRECISION_COUNT,
} rc_precision;

#endif
