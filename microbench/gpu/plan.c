/* Which microbenchmarks run, in what order, and at which sizes. */
#include "microbench/gpu/plan.h"

#include <math.h>

static void add_tests(GPtrArray *plan, const rc_rig_test *tests)
{
    for (; tests && tests->name; tests++)
        g_ptr_array_add(plan, (void *)tests);
}

GPtrArray *rc_gpu_plan(void)
{
    /* Idle power comes before anything warms the device. The peaks are visited all through the run,
     * so that one bad moment cannot lower them. Functions come late, being the first to go if time
     * runs short. */
    const rc_rig_test *const stages[][3] = {
        {rc_idle_tests},
        {rc_launch_tests, rc_sweep_tests},
        {rc_element_tests, rc_warp_tests},
        {rc_random_tests, rc_atomic_tests},
        {rc_link_tests, rc_power_tests, rc_arithmetic_tests},
    };
    GPtrArray *plan = g_ptr_array_new();
    for (size_t stage = 0; stage < G_N_ELEMENTS(stages); stage++) {
        for (size_t i = 0; i < G_N_ELEMENTS(stages[stage]); i++)
            add_tests(plan, stages[stage][i]);
        add_tests(plan, rc_peak_fma_tests);
        add_tests(plan, rc_peak_read_tests);
    }
    return plan;
}

static int steps_per_doubling(const rc_rig *rig, size_t size_bytes)
{
    double cache_bytes = (double)rig->facts->l2_bytes;
    bool near_edge = cache_bytes > 0 ? size_bytes >= cache_bytes / 8 && size_bytes < 2 * cache_bytes
                                     : size_bytes >= RC_MIB && size_bytes < 256 * RC_MIB;
    if (!near_edge || size_bytes < 128 * RC_KIB || (rig->quick && rig->slow))
        return 1;
    if (rig->slow)
        return 2;
    bool at_edge = size_bytes >= cache_bytes / 4 && size_bytes < cache_bytes;
    return (rig->quick ? 2 : 4) * (at_edge ? 2 : 1);
}

GArray *rc_rig_sizes(const rc_rig *rig, size_t least_bytes, size_t most_bytes)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t octave = least_bytes; octave <= most_bytes; octave *= 2) {
        size_t step = octave / steps_per_doubling(rig, octave);
        for (size_t size = octave; size < 2 * octave && size <= most_bytes; size += step)
            g_array_append_val(sizes, size);
    }
    return sizes;
}

size_t rc_rig_l2_set_bytes(const rc_rig *rig)
{
    double size_bytes = rig->facts->l2_bytes ? rig->facts->l2_bytes / 3.0 : 2.0 * RC_MIB;
    return MIN((size_t)exp2(floor(log2(fmax(size_bytes, 64 * RC_KIB)))), rig->span_bytes);
}
