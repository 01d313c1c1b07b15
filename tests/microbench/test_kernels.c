/* Every timed loop that this processor runs computes what it claims to. */
#include "microbench/cpu/kernels/irregular.h"
#include "microbench/cpu/kernels/kernels.h"
#include "microbench/cpu/kernels/pipeline.h"
#include "microbench/cpu/kernels/scalar_steps.h"
#include "model/support/random.h"
#include "tests/support/check.h"

#include <math.h>

enum {
    COUNT = 3 * RC_STREAM_BLOCK,
    GUARD = 8,
};

static void for_each_kernel_set(void (*check)(const rc_kernel_set *))
{
    const rc_isa *isa;
    for (int i = 0; (isa = rc_isa_get(i)); i++)
        for (int width = 0; width < isa->width_count; width++)
            check(isa->widths[width]);
}

static void check_arithmetic(const rc_kernel_set *kernels)
{
    /* Three steps leave the chains far from their fixed points, so a lost step would show. */
    for (rc_step step = 0; step < RC_STEP_COUNT; step++)
        for (int dependent = 0; dependent < 2; dependent++) {
            double expected = rc_step_reference(step, dependent ? 1 : kernels->chains, 3);
            assert_near(kernels->arithmetic_f64(step, dependent, 3), expected, 1e-13);
            assert_near(kernels->arithmetic_f32(step, dependent, 3), expected, 1e-6);
        }
}

static void arithmetic_matches_the_reference(void **state)
{
    (void)state;
    assert_near(rc_step_reference(RC_STEP_ADD, 2, 4), 1 + 2 + 8 * 0.625, 0);
    assert_near(rc_step_reference(RC_STEP_DIVIDE, 1, 1), 1.925, 1e-15);
    for_each_kernel_set(check_arithmetic);
}

static double expected_element(rc_stream stream, double a, double b, double c)
{
    switch (stream) {
    case RC_STREAM_READ:
        return a;
    case RC_STREAM_WRITE:
    case RC_STREAM_WRITE_NT:
        return 1;
    case RC_STREAM_COPY:
    case RC_STREAM_COPY_NT:
        return b;
    case RC_STREAM_UPDATE:
        return 2 - a;
    default:
        return 2 * b - c;
    }
}

static void check_streams(const rc_kernel_set *kernels)
{
    for (rc_stream stream = 0; stream < RC_STREAM_COUNT; stream++) {
        _Alignas(64) double a[COUNT + GUARD], b[COUNT], c[COUNT];
        for (int i = 0; i < COUNT + GUARD; i++)
            a[i] = i;
        for (int i = 0; i < COUNT; i++) {
            b[i] = rc_random_unit(1, i);
            c[i] = rc_random_unit(2, i);
        }
        double sum = kernels->stream(stream, &(rc_stream_arrays){a, b, c, COUNT}, 3);
        assert_near(sum, stream == RC_STREAM_READ ? 3 * (0 + 128 + 256) : 0, 0);
        for (int i = 0; i < COUNT; i++)
            assert_near(a[i], expected_element(stream, i, b[i], c[i]), 0);
        for (int i = COUNT; i < COUNT + GUARD; i++)
            assert_near(a[i], i, 0);
    }
}

static void streams_write_every_element_and_no_more(void **state)
{
    (void)state;
    for_each_kernel_set(check_streams);
}

static void the_best_instruction_set_is_the_default_and_others_can_be_named(void **state)
{
    (void)state;
    const rc_isa *best = NULL, *named = NULL;
    rc_error err;
    assert_ok(rc_isa_choose(NULL, &best, &err), err);
    int count = 0;
    while (rc_isa_get(count))
        count++;
    assert_ptr_equal(best, rc_isa_get(count - 1));
#if defined(__aarch64__)
    assert_string_equal(best->name, "neon");
#endif
    assert_ok(rc_isa_choose("Portable", &named, &err), err);
    assert_ptr_equal(named, rc_isa_get(0));
    assert_int_equal(rc_isa_choose("mmx", &named, &err), RC_EINVAL);
    assert_contains(err.message, "choose from portable");
}

static void calls_take_the_steps_that_they_name(void **state)
{
    (void)state;
    const double expected[RC_CALL_COUNT] = {
        exp(-0.77),          log(1.1) + 2,    sin(1.1) + 0.5,  cos(1.1) + 0.5,
        pow(1.1, 0.7) + 0.5, tanh(1.1) + 0.5, erfc(1.1) + 0.5, 1.5,
    };
    for (rc_call call = 0; call < RC_CALL_COUNT; call++) {
        assert_near(rc_call_chains(call, false, true, 1), expected[call], 1e-14);
        assert_near(rc_call_chains(call, true, true, 1), expected[call], 1e-6);
    }
}

static void integer_chains_match_the_reference(void **state)
{
    (void)state;
    assert_int_equal(rc_integer_chains(RC_INTEGER_ADD, true, 8), 1 + 8 * 1000000007ULL);
    for (rc_integer_step step = 0; step < RC_INTEGER_COUNT; step++)
        for (int dependent = 0; dependent < 2; dependent++)
            assert_int_equal(rc_integer_chains(step, dependent, 24),
                             rc_integer_reference(step, dependent, 24));
}

static void random_draws_cover_the_table_evenly(void **state)
{
    (void)state;
    _Atomic uint32_t counts[10] = {0};
    _Atomic double reals[10] = {0};
    rc_atomic_adds_i32(counts, 10, 77, 100000);
    rc_atomic_adds_f64(reals, 10, 77, 100000);
    for (int i = 0; i < 10; i++) {
        assert_near(counts[i], 10000, 0.05);
        assert_near(reals[i], counts[i], 0);
    }
    uint32_t table[10] = {[3] = 1};
    assert_int_equal(rc_random_reads(table, 10, 77, 100000), counts[3]);
    assert_int_equal(rc_random_updates(table, 10, 77, 100000), counts[3]);
    assert_int_equal(table[0], 2 * counts[0]);
    assert_int_equal(rc_random_branches(0, 5, 1000), 0);
    assert_near((double)rc_random_branches(25, 5, 100000), 25000, 0.03);
}

static void pipeline_loops_visit_the_elements_that_they_name(void **state)
{
    (void)state;
    static double ramp[RC_PIPELINE_LENGTH], out[RC_PIPELINE_LENGTH];
    for (int i = 0; i < RC_PIPELINE_LENGTH; i++)
        ramp[i] = i;
    assert_near(rc_issue_mixed(ramp, 2), 2 * 511 * 512, 0);
    assert_near(rc_load_scalars(ramp, 1), 8 * 63 * 64, 0);
    assert_near(rc_walk_column(ramp, 8, 100, 2), 2 * 2800, 0);
    rc_short_dots(ramp, ramp, out, 4, 1);
    assert_near(out[1], 16 + 25 + 36 + 49, 0);
    assert_near(rc_store_scalars(out, 3), 3, 0);
    assert_near(rc_forward_stores(out, 5), 8, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_matches_the_reference),
        cmocka_unit_test(streams_write_every_element_and_no_more),
        cmocka_unit_test(the_best_instruction_set_is_the_default_and_others_can_be_named),
        cmocka_unit_test(calls_take_the_steps_that_they_name),
        cmocka_unit_test(integer_chains_match_the_reference),
        cmocka_unit_test(random_draws_cover_the_table_evenly),
        cmocka_unit_test(pipeline_loops_visit_the_elements_that_they_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
