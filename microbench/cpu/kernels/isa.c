/* Chooses among the instruction sets, and holds the reference that their kernels must match. */
#include <math.h>

#include "microbench/cpu/kernels/kernels.h"
#include "model/support/error.h"

/* Each needs all that those before it need. */
static const rc_isa ISAS[] = {
    {.name = "portable", .widths = {&rc_kernels_portable}, .width_count = 1},
#if defined(__x86_64__)
    {.name = "sse2", .widths = {&rc_kernels_portable, &rc_kernels_sse2}, .width_count = 2},
    {.name = "avx2",
     .widths = {&rc_kernels_fma_scalar, &rc_kernels_fma_128, &rc_kernels_avx2},
     .width_count = 3},
    {.name = "avx512",
     .widths = {&rc_kernels_fma_scalar, &rc_kernels_fma_128, &rc_kernels_avx2, &rc_kernels_avx512},
     .width_count = 4},
#elif defined(__aarch64__)
    {.name = "neon", .widths = {&rc_kernels_portable, &rc_kernels_neon}, .width_count = 2},
#endif
};

static int supported_count(void)
{
    int count = G_N_ELEMENTS(ISAS);
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        count -= 2;
    else if (!__builtin_cpu_supports("avx512f"))
        count -= 1;
#endif
    return count;
}

const rc_isa *rc_isa_get(int index)
{
    return index < supported_count() ? &ISAS[index] : NULL;
}

rc_status rc_isa_choose(const char *name, const rc_isa **out, rc_error *err)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    int count = supported_count();
    for (int i = 0; i < count; i++) {
        if (name ? g_ascii_strcasecmp(name, ISAS[i].name) == 0 : i == count - 1) {
            *out = &ISAS[i];
            return RC_OK;
        }
        g_string_append_printf(choices, "%s%s", i ? ", " : "", ISAS[i].name);
    }
    return RC_FAIL(err, RC_EINVAL, "this processor has no instruction set \"%s\"; choose from %s",
                   name ? name : "", choices->str);
}

static double reference_step(rc_step step, double x)
{
    switch (step) {
    case RC_STEP_ADD:
        return x + RC_OFFSET;
    case RC_STEP_DIVIDE:
        return RC_NUMERATOR / x + RC_OFFSET;
    case RC_STEP_SQRT:
        return sqrt(x) + RC_OFFSET;
    default:
        return x * (1 + RC_GROWTH);
    }
}

double rc_step_reference(rc_step step, int chains, size_t steps)
{
    double sum = 0;
    for (int chain = 0; chain < chains; chain++) {
        double x = 1 + chain;
        for (size_t i = 0; i < steps; i++)
            x = reference_step(step, x);
        sum += x;
    }
    return sum;
}
