/* What every back end must do, checked on each one that is here and on the stand-in CUDA driver. */
#include <string.h>

#include "device/backend.h"
#include "model/support/child.h"
#include "model/support/error.h"
#include "tests/support/stand_in.h"

enum {
    COUNT = 1000, /* Not a whole number of blocks. */
    BLOCK_THREADS = 64,
};

static const char *const sources[] = {
    [RC_DIALECT_C] = "void NAME(void *const *arguments) {\n"
                     "  float *y = *(float **)arguments[0], *x = *(float **)arguments[1];\n"
                     "  for (long i = 0; i < *(long *)arguments[3]; i++)\n"
                     "    y[i] += *(float *)arguments[2] * x[i];\n"
                     "}\n",
    [RC_DIALECT_OPENCL] = "kernel void NAME(global float *y, global float *x, float a, long n) {\n"
                          "  long i = get_global_id(0);\n"
                          "  if (i < n) y[i] += a * x[i];\n"
                          "}\n",
    [RC_DIALECT_CUDA] = "extern \"C\" __global__ void NAME(float *y, float *x, float a, long n) {\n"
                        "  long i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                        "  if (i < n) y[i] += a * x[i];\n"
                        "}\n",
};

/* The checks run in a child process, where cmocka's assertions cannot. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return RC_FAIL(err, RC_EFAILED, "line %d: %s [%s]", __LINE__, #condition,              \
                           err->message);                                                          \
    } while (0)
#define CALL(method, ...) device->backend->method(device, __VA_ARGS__)

typedef rc_status (*check)(rc_device *device, rc_error *err);

static rc_status move(rc_device *device, rc_direction direction, rc_buffer *buffer, void *host,
                      size_t size_bytes, rc_error *err)
{
    const rc_copy copy = {
        .direction = direction, .buffer = buffer, .host = host, .size_bytes = size_bytes};
    return CALL(copy, &copy, err);
}

static rc_status describes_itself(rc_device *device, rc_error *err)
{
    const rc_device_facts *facts = &device->facts;
    REQUIRE(g_str_has_prefix(facts->id, device->backend->name) && *facts->name && *facts->driver);
    REQUIRE(facts->multiprocessors > 0 && facts->max_block_threads > 0);
    REQUIRE(facts->max_allocation_bytes > 0 && facts->max_allocation_bytes <= facts->memory_bytes);
    return RC_OK;
}

static rc_status runs_kernels_in_order(rc_device *device, rc_error *err)
{
    float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)i;
    rc_buffer *xs = NULL, *ys = NULL;
    rc_module *module = NULL;
    float factor = 2;
    const int64_t count = COUNT - 1;
    const rc_source source = {.text = sources[device->backend->dialect],
                              .options = (const char *const[]){"-DNAME=scale_add", NULL}};
    REQUIRE(CALL(compile, &source, &module, err) == RC_OK);
    REQUIRE(CALL(allocate, sizeof x, &xs, err) == RC_OK);
    REQUIRE(CALL(allocate, sizeof y, &ys, err) == RC_OK);
    const rc_argument arguments[] = {RC_BUFFER_ARGUMENT(ys), RC_BUFFER_ARGUMENT(xs),
                                     RC_VALUE_ARGUMENT(factor), RC_VALUE_ARGUMENT(count)};
    rc_launch launch = {.blocks = COUNT / BLOCK_THREADS + 1,
                        .block_threads = BLOCK_THREADS,
                        .arguments = arguments,
                        .argument_count = G_N_ELEMENTS(arguments)};
    REQUIRE(CALL(find, module, "absent", &launch.entry, err) == RC_EINVAL);
    REQUIRE(CALL(find, module, "scale_add", &launch.entry, err) == RC_OK);

    double time_s = -1;
    REQUIRE(move(device, RC_TO_DEVICE, xs, x, sizeof x, err) == RC_OK);
    REQUIRE(CALL(clear, ys, sizeof y, err) == RC_OK);
    REQUIRE(CALL(launch, &launch, err) == RC_OK);
    factor = 3;
    REQUIRE(CALL(time_launch, &launch, &time_s, err) == RC_OK && time_s >= 0);
    factor = 4;
    REQUIRE(CALL(launch, &launch, err) == RC_OK);
    REQUIRE(move(device, RC_TO_HOST, ys, y, sizeof y, err) == RC_OK);
    for (int i = 0; i < COUNT; i++)
        REQUIRE(y[i] == (i < count ? 9 * x[i] : 0));
    return RC_OK;
}

static rc_status copies_and_clears_parts(rc_device *device, rc_error *err)
{
    char text[] = "abcdefgh", part[] = "XY";
    rc_buffer *buffer = NULL, *nothing = NULL;
    REQUIRE(CALL(allocate, sizeof text, &buffer, err) == RC_OK);
    REQUIRE(move(device, RC_TO_DEVICE, buffer, text, sizeof text, err) == RC_OK);
    const rc_copy patch = {RC_TO_DEVICE, buffer, .offset_bytes = 5, .host = part, .size_bytes = 2};
    REQUIRE(CALL(copy, &patch, err) == RC_OK && CALL(clear, buffer, 3, err) == RC_OK);
    REQUIRE(move(device, RC_TO_HOST, buffer, text, sizeof text, err) == RC_OK);
    REQUIRE(memcmp(text, "\0\0\0deXYh", sizeof text) == 0);

    REQUIRE(CALL(allocate, 0, &nothing, err) == RC_OK && nothing);
    REQUIRE(move(device, RC_TO_HOST, nothing, NULL, 0, err) == RC_OK);
    REQUIRE(CALL(clear, nothing, 0, err) == RC_OK);
    CALL(release, nothing);
    CALL(release, NULL);
    return RC_OK;
}

static rc_status overlaps_pinned_copies(rc_device *device, rc_error *err)
{
    const size_t half = 1 << 16;
    char *pinned = NULL;
    rc_buffer *in = NULL, *out = NULL;
    REQUIRE(CALL(allocate_pinned, 2 * half, (void **)&pinned, err) == RC_OK);
    REQUIRE(CALL(allocate, half, &in, err) == RC_OK && CALL(allocate, half, &out, err) == RC_OK);
    memset(pinned, 'a', 2 * half);
    REQUIRE(CALL(clear, out, half, err) == RC_OK && CALL(wait, err) == RC_OK);
    const rc_copy up = {RC_TO_DEVICE, in, 0, pinned, half, .overlapped = true};
    const rc_copy down = {RC_TO_HOST, out, 0, pinned + half, half, .overlapped = true};
    REQUIRE(CALL(copy, &up, err) == RC_OK && CALL(copy, &down, err) == RC_OK);
    REQUIRE(CALL(wait, err) == RC_OK && pinned[2 * half - 1] == 0);
    REQUIRE(move(device, RC_TO_HOST, in, pinned + half, half, err) == RC_OK);
    REQUIRE(memcmp(pinned, pinned + half, half) == 0);
    CALL(release_pinned, pinned);
    return RC_OK;
}

static rc_status fails_cleanly(rc_device *device, rc_error *err)
{
    rc_module *module = NULL;
    rc_buffer *buffer = NULL;
    const rc_source broken = {.text = "#error a telling complaint\n"};
    REQUIRE(CALL(compile, &broken, &module, err) == RC_EINVAL && !module);
    REQUIRE(strstr(err->message, "a telling complaint"));
    REQUIRE(CALL(allocate, 2 * device->facts.memory_bytes, &buffer, err) == RC_ENOMEM && !buffer);
    return runs_kernels_in_order(device, err);
}

static rc_status run_checks(void *id, rc_channel *channel, rc_error *err)
{
    (void)channel;
    const check checks[] = {describes_itself, runs_kernels_in_order, copies_and_clears_parts,
                            overlaps_pinned_copies, fails_cleanly};
    /* Two at once, as when work is split over several GPUs. */
    rc_device *devices[2] = {NULL};
    rc_status status = RC_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(devices) && status == RC_OK; i++)
        status = rc_device_open(id, &devices[i], err);
    for (size_t i = 0; i < G_N_ELEMENTS(checks) && status == RC_OK; i++)
        status = checks[i](devices[i % 2], err);
    rc_device_close(devices[0]);
    rc_device_close(devices[1]);
    return status;
}

static void conforms(void **state)
{
    require_device(*state);
    rc_error err;
    const rc_child_task task = {
        .what = "the suite", .run = run_checks, .context = *state, .time_limit_s = 300};
    assert_ok(rc_child_call(&task, &err), err);
}

static void stand_in_conforms(void **state)
{
    stand_in_nvidia();
    conforms(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"cpu", conforms, .initial_state = (char *)"cpu"},
        {"opencl", conforms, .initial_state = (char *)"opencl:0"},
        {"cuda", conforms, .initial_state = (char *)"cuda:0"},
        {"cuda_stand_in", stand_in_conforms, NULL, stand_in_reset, (char *)"cuda:0"},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
