/* Loops steered by random numbers. */
#include "microbench/cpu/kernels/irregular.h"

#include "microbench/cpu/kernels/opaque.h"

/* A number below `limit`. Cheaper than rc_random_bits, so that it hides behind an L1 access. */
static inline uint32_t draw(uint32_t index, uint32_t limit)
{
    uint32_t bits = index * 0x9e3779b1U;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
    return (uint32_t)((uint64_t)bits * limit >> 32);
}

uint32_t rc_random_reads(const uint32_t *table, uint32_t length, uint32_t first, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += table[draw(first + (uint32_t)i, length)];
    return sum;
}

size_t rc_random_updates(uint32_t *table, uint32_t length, uint32_t first, size_t count)
{
    size_t odd = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *element = &table[draw(first + (uint32_t)i, length)];
        *element += 2;
        odd += *element & 1;
    }
    return odd;
}

void rc_atomic_adds_i32(_Atomic uint32_t *table, uint32_t length, uint32_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        atomic_fetch_add_explicit(&table[draw(first + (uint32_t)i, length)], 1,
                                  memory_order_relaxed);
}

void rc_atomic_adds_f64(_Atomic double *table, uint32_t length, uint32_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        _Atomic double *target = &table[draw(first + (uint32_t)i, length)];
        double seen = atomic_load_explicit(target, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(target, &seen, seen + 1, memory_order_relaxed,
                                                      memory_order_relaxed))
            continue;
    }
}

size_t rc_random_branches(uint32_t percent, uint32_t first, size_t count)
{
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (draw(first + (uint32_t)i, 100) < percent) {
            taken++;
            RC_HIDE_INTEGER(taken); /* Or the branch would become a conditional move. */
        }
    return taken;
}
