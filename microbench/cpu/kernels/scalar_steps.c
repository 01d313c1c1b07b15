/* Chains of libm calls and of integer operations. */
#include "microbench/cpu/kernels/scalar_steps.h"

#include <math.h>

#include "microbench/cpu/kernels/opaque.h"

/* Kept apart by precision, so that no step converts between them. */
typedef struct {
    float f32;
    double f64;
} real;

RC_SPECIALISED real call_step(rc_call call, real x)
{
    switch (call) {
    case RC_CALL_EXP:
        return (real){expf(-0.7F * x.f32), exp(-0.7 * x.f64)};
    case RC_CALL_LOG:
        return (real){logf(x.f32) + 2, log(x.f64) + 2};
    case RC_CALL_SIN:
        return (real){sinf(x.f32) + 0.5F, sin(x.f64) + 0.5};
    case RC_CALL_COS:
        return (real){cosf(x.f32) + 0.5F, cos(x.f64) + 0.5};
    case RC_CALL_POW:
        return (real){powf(x.f32, 0.7F) + 0.5F, pow(x.f64, 0.7) + 0.5};
    case RC_CALL_TANH:
        return (real){tanhf(x.f32) + 0.5F, tanh(x.f64) + 0.5};
    case RC_CALL_ERFC:
        return (real){erfcf(x.f32) + 0.5F, erfc(x.f64) + 0.5};
    default:
        return (real){(float)(int)x.f32 + 0.5F, (double)(int)x.f64 + 0.5};
    }
}

/* The precision that is not asked for is dead code, since this file ignores errno. */
RC_SPECIALISED double run_calls(rc_call call, bool single, int chains, size_t steps)
{
    real x[RC_SCALAR_CHAINS];
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        x[chain] = (real){1.1F + 0.1F * (float)chain, 1.1 + 0.1 * chain};
    for (size_t i = 0; i < steps; i++) {
        RC_UNROLLED
        for (int chain = 0; chain < chains; chain++) {
            real next = call_step(call, x[chain]);
            if (single) {
                RC_HIDE_REAL(next.f32);
                x[chain].f32 = next.f32;
            } else {
                RC_HIDE_REAL(next.f64);
                x[chain].f64 = next.f64;
            }
        }
    }
    double sum = 0;
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        sum += single ? x[chain].f32 : x[chain].f64;
    return sum / chains;
}

RC_SPECIALISED double run_call(rc_call call, bool single, bool dependent, size_t steps)
{
    if (dependent)
        return single ? run_calls(call, true, 1, steps) : run_calls(call, false, 1, steps);
    return single ? run_calls(call, true, RC_SCALAR_CHAINS, steps)
                  : run_calls(call, false, RC_SCALAR_CHAINS, steps);
}

double rc_call_chains(rc_call call, bool single, bool dependent, size_t steps)
{
    switch (call) {
    case RC_CALL_EXP:
        return run_call(RC_CALL_EXP, single, dependent, steps);
    case RC_CALL_LOG:
        return run_call(RC_CALL_LOG, single, dependent, steps);
    case RC_CALL_SIN:
        return run_call(RC_CALL_SIN, single, dependent, steps);
    case RC_CALL_COS:
        return run_call(RC_CALL_COS, single, dependent, steps);
    case RC_CALL_POW:
        return run_call(RC_CALL_POW, single, dependent, steps);
    case RC_CALL_TANH:
        return run_call(RC_CALL_TANH, single, dependent, steps);
    case RC_CALL_ERFC:
        return run_call(RC_CALL_ERFC, single, dependent, steps);
    default:
        return run_call(RC_CALL_CONVERT, single, dependent, steps);
    }
}

/* Dividends stay near the size of a large array's index. */
static const uint64_t FACTOR = 1237, ADDEND = 1000000007;

RC_SPECIALISED uint64_t integer_step(rc_integer_step step, uint64_t x, uint64_t factor,
                                     uint64_t addend)
{
    switch (step) {
    case RC_INTEGER_ADD:
        return x + addend;
    case RC_INTEGER_MUL_ADD_32:
        return (uint32_t)x * (uint32_t)factor + (uint32_t)addend;
    case RC_INTEGER_SHIFT_XOR_32:
        return (uint32_t)x ^ ((uint32_t)x << 7);
    case RC_INTEGER_DIV_ADD_32:
        return (uint32_t)((int32_t)x / (int32_t)factor + (int32_t)addend);
    case RC_INTEGER_MUL_ADD_64:
        return x * factor + addend;
    default:
        return (uint64_t)((int64_t)x / (int64_t)factor) + addend;
    }
}

RC_SPECIALISED uint64_t run_integers(rc_integer_step step, int chains, size_t steps)
{
    /* Some cores add an immediate value without spending a cycle. */
    uint64_t factor = FACTOR, addend = ADDEND;
    RC_HIDE_INTEGER(factor);
    RC_HIDE_INTEGER(addend);
    uint64_t x[RC_SCALAR_CHAINS];
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        x[chain] = 1 + chain;
    /* Each trip takes eight steps: one of each chain, or all of the only one. */
    for (size_t i = 0; i < steps * chains; i += RC_SCALAR_CHAINS) {
        RC_UNROLLED
        for (int turn = 0; turn < RC_SCALAR_CHAINS; turn++) {
            uint64_t next = integer_step(step, x[turn % chains], factor, addend);
            RC_HIDE_INTEGER(next);
            x[turn % chains] = next;
        }
    }
    uint64_t sum = 0;
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        sum += x[chain];
    return sum;
}

RC_SPECIALISED uint64_t run_integer(rc_integer_step step, bool dependent, size_t steps)
{
    return dependent ? run_integers(step, 1, steps) : run_integers(step, RC_SCALAR_CHAINS, steps);
}

uint64_t rc_integer_chains(rc_integer_step step, bool dependent, size_t steps)
{
    switch (step) {
    case RC_INTEGER_ADD:
        return run_integer(RC_INTEGER_ADD, dependent, steps);
    case RC_INTEGER_MUL_ADD_32:
        return run_integer(RC_INTEGER_MUL_ADD_32, dependent, steps);
    case RC_INTEGER_SHIFT_XOR_32:
        return run_integer(RC_INTEGER_SHIFT_XOR_32, dependent, steps);
    case RC_INTEGER_DIV_ADD_32:
        return run_integer(RC_INTEGER_DIV_ADD_32, dependent, steps);
    case RC_INTEGER_MUL_ADD_64:
        return run_integer(RC_INTEGER_MUL_ADD_64, dependent, steps);
    default:
        return run_integer(RC_INTEGER_DIV_ADD_64, dependent, steps);
    }
}

uint64_t rc_integer_reference(rc_integer_step step, bool dependent, size_t steps)
{
    uint64_t sum = 0;
    for (int chain = 0; chain < (dependent ? 1 : RC_SCALAR_CHAINS); chain++) {
        uint64_t x = 1 + chain;
        for (size_t i = 0; i < steps; i++)
            x = integer_step(step, x, FACTOR, ADDEND);
        sum += x;
    }
    return sum;
}
