/* Every GPU microbenchmark compiles as CUDA. That needs NVRTC, but no GPU. */
#include "device/cuda/nvrtc.h"
#include "microbench/gpu/plan.h"
#include "model/support/error.h"
#include "tests/support/check.h"

static rc_status compile_all(void *context, rc_channel *channel, rc_error *err)
{
    (void)context;
    const rc_device_facts gpu = {.warp_threads = 32, .vector_lanes = 1, .max_block_threads = 1024};
    const rc_rig_test basics = {"basics", "", .source = rc_rig_basics_source};
    g_autoptr(GPtrArray) plan = rc_gpu_plan();
    g_ptr_array_add(plan, (void *)&basics);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < plan->len; i++) {
        const rc_rig_test *test = plan->pdata[i];
        const rc_source source = {.text = test->source ? test->source(&gpu, test) : NULL};
        if (!source.text || !g_hash_table_add(seen, (char *)source.text))
            continue;
        g_autoptr(GBytes) code = NULL;
        rc_status status = rc_nvrtc_compile(&source, 90, &code, err);
        if (status != RC_OK)
            return RC_FAIL(err, status, "%s %s: %s", test->name, test->variant, err->message);
        rc_channel_send(channel, g_bytes_get_data(code, NULL), 4);
    }
    return RC_OK;
}

static void count_images(void *count, const void *start, size_t size_bytes)
{
    (void)size_bytes;
    *(int *)count += g_str_equal(start, "\177ELF");
}

static void every_kernel_compiles_through_nvrtc(void **state)
{
    (void)state;
    int images = 0;
    rc_error err;
    const rc_child_task task = {
        .what = "NVRTC", .run = compile_all, .receive = count_images, .context = &images};
    rc_status status = rc_child_call(&task, &err);
    if (status == RC_EUNAVAILABLE) {
        print_message("Skipped: %s\n", err.message);
        skip();
    }
    assert_ok(status, err);
    assert_true(images >= 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_compiles_through_nvrtc)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
