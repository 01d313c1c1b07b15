/* Scalar loops that each saturate one part of a core's pipeline. */
#include "microbench/cpu/kernels/pipeline.h"

#include <stdint.h>

#include "microbench/cpu/kernels/opaque.h"

enum {
    UNROLL = 16,
    SUMS = UNROLL / 2,
    COUNTERS = 6,
};

double rc_issue_mixed(const double *array, size_t passes)
{
    double sums[SUMS] = {0};
    uint64_t counters[COUNTERS] = {0}, step = 3;
    RC_HIDE_INTEGER(step);
    for (size_t pass = 0; pass < passes; pass++)
        for (const volatile double *p = array; p < array + RC_PIPELINE_LENGTH; p += UNROLL) {
            RC_UNROLLED
            for (int i = 0; i < SUMS; i++) {
                sums[i] += p[2 * i];
                (void)p[2 * i + 1];
                RC_UNROLLED
                for (int j = 0; j < 3; j++) {
                    uint64_t counter = counters[(3 * i + j) % COUNTERS] + step;
                    RC_HIDE_INTEGER(counter);
                    counters[(3 * i + j) % COUNTERS] = counter;
                }
            }
        }
    double sum = 0;
    RC_UNROLLED
    for (int i = 0; i < SUMS; i++)
        sum += sums[i];
    return sum;
}

double rc_load_scalars(const double *array, size_t passes)
{
    double sum = 0;
    for (size_t pass = 0; pass < passes; pass++)
        for (const volatile double *p = array; p < array + RC_PIPELINE_LENGTH; p += UNROLL) {
            sum += p[0];
            RC_UNROLLED
            for (int i = 1; i < UNROLL; i++) {
                double value = p[i];
                RC_HIDE_REAL(value);
            }
        }
    return sum;
}

double rc_store_scalars(double *array, size_t passes)
{
    for (size_t pass = 1; pass <= passes; pass++)
        for (volatile double *p = array; p < array + RC_PIPELINE_LENGTH; p += UNROLL) {
            RC_UNROLLED
            for (int i = 0; i < UNROLL; i++)
                p[i] = (double)pass;
        }
    return array[RC_PIPELINE_LENGTH - 1];
}

double rc_forward_stores(double *cell, size_t steps)
{
    volatile double *in_memory = cell;
    for (size_t i = 0; i < steps; i++)
        *in_memory = *in_memory + 1;
    return *cell;
}

double rc_add_in_register(double start, size_t steps)
{
    for (size_t i = 0; i < steps; i++) {
        start += 1;
        RC_HIDE_REAL(start);
    }
    return start;
}

double rc_multiply_in_register(double start, size_t steps)
{
    double factor = -1;
    RC_HIDE_REAL(factor);
    for (size_t i = 0; i < steps; i++) {
        start *= factor;
        RC_HIDE_REAL(start);
    }
    return start;
}

double rc_short_dots(const double *a, const double *b, double *out, size_t length, size_t passes)
{
    size_t count = RC_PIPELINE_LENGTH / length;
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < count; i++) {
            double sum = 0;
            for (size_t k = 0; k < length; k++)
                sum += a[i * length + k] * b[i * length + k];
            out[i] = sum;
        }
        RC_HIDE_MEMORY();
    }
    return out[count - 1];
}

/* Four sums, so that their latency is not the limit. `rows` is a multiple of four. */
double rc_walk_column(const double *column, size_t rows, size_t stride, size_t passes)
{
    double sums[4] = {0};
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t row = 0; row < rows; row += 4) {
            RC_UNROLLED
            for (int i = 0; i < 4; i++)
                sums[i] += column[(row + i) * stride];
        }
        RC_HIDE_MEMORY();
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}
