/* What must hold of the CPU model for any loop, size, thread count and processor. */
#include <math.h>

#include "tests/support/check.h"
#include "tests/support/cpu_estimate.h"

#define DATA                                                                                       \
    "parameters:\n- int n\n- double a[n][n]\n- double b[n][n]\n- double y[n]\n"                    \
    "- int key[n][n] = uniform(0, n)\nlocals: [int i, int j, double s]\nsteps:\n"
#define ROWS(clauses, body)                                                                        \
    DATA "- kernel: k\n  for: i = 0; i < n; i++\n" clauses "  do:\n  - s = 0\n"                    \
         "  - for: j = 0; j < n; j++\n    do:\n    - " body "\n  - y[i] += s\n"

static const char *const programs[] = {
    ROWS("", "b[i][j] += 2 * a[i][j]"),
    ROWS("", "s += a[j][i]"),
    ROWS("", "s += a[key[i][j]][key[j][i]]"),
    ROWS("  schedule: dynamic\n", "s = s * a[i][j] + sqrt(b[i][j])"),
    ROWS("  inferred: true\n", "if: a[i][j] < 0.3\n      then:\n      - s += log(b[i][j])"),
    ROWS("", "atomic b[0][key[i][j]] += a[i][j]"),
    ("sizes: [n]\nsteps:\n- kernel: k\n  items: n * n\n  flops: 40 * n * n\n"
     "  bytes_read: 8 * n * n\n  special_ops: n\n  random_accesses: n\n"),
};

static void every_estimate_is_finite_and_above_its_floor(void **state)
{
    (void)state;
    static const char *const flags[] = {NULL, "-O0", "-O2", "-Ofast", "-march=x86-64"};
    rc_profiled_device cpu = cpu_of_h100();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 140; trial++) {
        double n = floor(pow(40000, g_rand_double_range(random, -0.1, 1)));
        rc_predict_options options = {.threads = g_rand_int_range(random, 0, 40),
                                      .cflags = flags[trial % G_N_ELEMENTS(flags)],
                                      .all_cores = g_rand_boolean(random)};
        rc_estimate estimate =
            cpu_estimate(&cpu, programs[trial % G_N_ELEMENTS(programs)], fmax(n, 1), options)
                .estimate;
        assert_between(estimate.floor_s, 0, estimate.time_s);
        assert_between(estimate.time_s, estimate.launch_s, 1e6);
        for (int i = 0; i < estimate.limit_count; i++)
            assert_between(estimate.limits[i].time_s, 0, 1e6);
    }
}

static void quicken(rc_cpu_operation *operation, GRand *random)
{
    operation->thread_rate_per_s.value *= g_rand_double_range(random, 1, 2);
    operation->rate_per_s.value *= g_rand_double_range(random, 1, 2);
    operation->latency_s.value /= g_rand_double_range(random, 1, 2);
}

static void quicken_level(rc_cpu_level *level, GRand *random)
{
    for (int mix = 0; mix < RC_MIX_COUNT; mix++) {
        level->thread_bytes_per_s[mix].value *= g_rand_double_range(random, 1, 2);
        level->bytes_per_s[mix].value *= g_rand_double_range(random, 1, 2);
    }
}

/** Improves one part of the processor, each of its figures by a different factor. */
static void quicken_part(rc_cpu *cpu, int part, GRand *random)
{
    if (part <= cpu->cache_count) {
        quicken_level(part < cpu->cache_count ? &cpu->caches[part] : &cpu->memory, random);
        return;
    }
    for (int cost = 0; cost < RC_COST_COUNT; cost++)
        quicken(&cpu->real[RC_DOUBLE][cost], random);
    quicken(&cpu->vector[RC_VECTOR_256][RC_DOUBLE].fma, random);
    cpu->core.branch_miss_s.value /= g_rand_double_range(random, 1, 2);
    cpu->pages.tlb_reach_bytes.value *= g_rand_double_range(random, 1, 2);
}

static void a_faster_processor_is_never_slower(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 105; trial++) {
        const char *program = programs[trial % G_N_ELEMENTS(programs)];
        double n = floor(pow(20000, g_rand_double_range(random, 0.2, 1)));
        rc_predict_options options = {.threads = g_rand_int_range(random, 1, 17)};
        rc_profiled_device cpu = cpu_of_h100();
        double before_s = cpu_estimate(&cpu, program, n, options).estimate.time_s;
        quicken_part(&cpu.cpu, trial % (cpu.cpu.cache_count + 2), random);
        assert_between(cpu_estimate(&cpu, program, n, options).estimate.time_s, 0,
                       before_s * (1 + 1e-9));
    }
}

static void more_work_takes_longer(void **state)
{
    (void)state;
    rc_profiled_device cpu = cpu_of_h100();
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        double before_s = 0;
        /* Odd sizes, since a power of two is a cause. */
        for (int n = 17; n < 30000; n = (n * 4 / 3) | 1) {
            double time_s =
                cpu_estimate(&cpu, programs[i], n, (rc_predict_options){0}).estimate.time_s;
            if (time_s < 0.98 * before_s)
                fail_msg("program %zu dips at n = %d, from %g s to %g s", i, n, before_s, time_s);
            before_s = time_s;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_estimate_is_finite_and_above_its_floor),
        cmocka_unit_test(a_faster_processor_is_never_slower),
        cmocka_unit_test(more_work_takes_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
