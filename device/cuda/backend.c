/* The CUDA back end, on the driver API. A buffer's handle is its address on the device. */
#include "device/backend.h"

#include "device/cuda/driver.h"
#include "device/cuda/nvrtc.h"
#include "model/support/error.h"

typedef struct {
    rc_cuda_driver api;
    int capability;
    void *context; /* Owns all the rest. */
    void *copy_streams[2];
    void *events[2];
    GPtrArray *arguments;
} cuda_state;

static int attribute(const rc_cuda_driver *api, int device, int which)
{
    int value = 0;
    return api->cuDeviceGetAttribute(&value, which, device) == CUDA_SUCCESS ? value : 0;
}

static int describe(const rc_cuda_driver *api, int device, rc_device_facts *facts)
{
    int version = 0;
    size_t memory_bytes = 0;
    int result = api->cuDeviceTotalMem_v2(&memory_bytes, device);
    *facts = (rc_device_facts){
        .has_f64 = true,
        .has_atomics_64 = true,
        .multiprocessors = attribute(api, device, CUDA_MULTIPROCESSOR_COUNT),
        .warp_threads = attribute(api, device, CUDA_WARP_SIZE),
        .vector_lanes = 1,
        .max_block_threads = attribute(api, device, CUDA_MAX_THREADS_PER_BLOCK),
        .threads_per_multiprocessor = attribute(api, device, CUDA_MAX_THREADS_PER_MULTIPROCESSOR),
        .blocks_per_multiprocessor = attribute(api, device, CUDA_MAX_BLOCKS_PER_MULTIPROCESSOR),
        .registers_per_multiprocessor =
            attribute(api, device, CUDA_MAX_REGISTERS_PER_MULTIPROCESSOR),
        .clock_hz = 1e3 * attribute(api, device, CUDA_CLOCK_RATE_KHZ),
        .shared_bytes_per_multiprocessor =
            attribute(api, device, CUDA_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .l2_bytes = attribute(api, device, CUDA_L2_CACHE_SIZE),
        .memory_bytes = memory_bytes,
        .max_allocation_bytes = memory_bytes,
    };
    api->cuDeviceGetName(facts->name, sizeof facts->name - 1, device);
    api->cuDeviceGetUuid(facts->uuid, device);
    api->cuDriverGetVersion(&version);
    g_snprintf(facts->driver, sizeof facts->driver, "CUDA %d.%d, compute capability %d.%d",
               version / 1000, version % 1000 / 10,
               attribute(api, device, CUDA_COMPUTE_CAPABILITY_MAJOR),
               attribute(api, device, CUDA_COMPUTE_CAPABILITY_MINOR));
    return result;
}

static rc_status cuda_list(GArray *facts, rc_error *err)
{
    rc_cuda_driver api;
    rc_status status = rc_cuda_driver_load(&api, err);
    if (status != RC_OK)
        return status;
    int count = 0;
    int result = api.cuDeviceGetCount(&count);
    if (result == CUDA_SUCCESS && count == 0)
        return RC_FAIL(err, RC_EUNAVAILABLE, "the CUDA driver finds no GPU");
    for (int i = 0; i < count && result == CUDA_SUCCESS; i++) {
        int device = 0;
        rc_device_facts each = {0};
        result = api.cuDeviceGet(&device, i);
        if (result == CUDA_SUCCESS)
            result = describe(&api, device, &each);
        g_array_append_val(facts, each);
    }
    return rc_cuda_check(&api, result, "list the GPUs", err);
}

static void cuda_close(rc_device *device)
{
    cuda_state *cuda = device->state;
    if (cuda->context)
        cuda->api.cuCtxDestroy_v2(cuda->context);
    g_ptr_array_unref(cuda->arguments);
    g_free(cuda);
}

static int create_context(cuda_state *cuda, unsigned index)
{
    const rc_cuda_driver *api = &cuda->api;
    int device = 0;
    int result = api->cuDeviceGet(&device, (int)index);
    if (result == CUDA_SUCCESS)
        result = api->cuCtxCreate_v2(&cuda->context, 0, device);
    for (int i = 0; i < 2 && result == CUDA_SUCCESS; i++) {
        result = api->cuStreamCreate(&cuda->copy_streams[i], CUDA_STREAM_NON_BLOCKING);
        if (result == CUDA_SUCCESS)
            result = api->cuEventCreate(&cuda->events[i], 0);
    }
    cuda->capability = 10 * attribute(api, device, CUDA_COMPUTE_CAPABILITY_MAJOR) +
                       attribute(api, device, CUDA_COMPUTE_CAPABILITY_MINOR);
    return result;
}

static rc_status cuda_open(rc_device *device, unsigned index, rc_error *err)
{
    cuda_state *cuda = g_new0(cuda_state, 1);
    cuda->arguments = g_ptr_array_new();
    device->state = cuda;
    rc_status status = rc_cuda_driver_load(&cuda->api, err);
    if (status == RC_OK)
        status = rc_cuda_check(&cuda->api, create_context(cuda, index), "create a context", err);
    if (status != RC_OK)
        cuda_close(device);
    return status;
}

/* The driver acts on the calling thread's context, and a process may have several GPUs open. */
static cuda_state *enter(rc_device *device)
{
    cuda_state *cuda = device->state;
    cuda->api.cuCtxSetCurrent(cuda->context);
    return cuda;
}

static rc_status cuda_compile(rc_device *device, const rc_source *source, rc_module **out,
                              rc_error *err)
{
    cuda_state *cuda = enter(device);
    g_autoptr(GBytes) code = NULL;
    rc_status status = rc_nvrtc_compile(source, cuda->capability, &code, err);
    if (status != RC_OK)
        return status;
    int result = cuda->api.cuModuleLoadData((void **)out, g_bytes_get_data(code, NULL));
    if (result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return RC_FAIL(err, RC_EFAILED,
                       "cannot load what NVRTC compiled (CUDA error %d): it is probably newer than "
                       "the driver (%s); set ROOFCAST_NVRTC to the libnvrtc of that version",
                       result, device->facts.driver);
    return rc_cuda_check(&cuda->api, result, "load what NVRTC compiled", err);
}

static rc_status cuda_find(rc_device *device, rc_module *module, const char *name, rc_entry **out,
                           rc_error *err)
{
    cuda_state *cuda = enter(device);
    int result = cuda->api.cuModuleGetFunction((void **)out, module, name);
    if (result == CUDA_ERROR_NOT_FOUND)
        return RC_FAIL(err, RC_EINVAL, "no kernel is named %s", name);
    return rc_cuda_check(&cuda->api, result, "load a kernel", err);
}

static rc_status check_allocation(const cuda_state *cuda, int result, size_t size_bytes,
                                  const char *place, rc_error *err)
{
    if (result == CUDA_SUCCESS)
        return RC_OK;
    g_autofree char *action = g_strdup_printf("allocate %zu bytes of %s", size_bytes, place);
    return rc_cuda_check(&cuda->api, result, action, err);
}

static rc_status cuda_allocate(rc_device *device, size_t size_bytes, rc_buffer **out, rc_error *err)
{
    cuda_state *cuda = enter(device);
    uint64_t address = 0;
    int result = cuda->api.cuMemAlloc_v2(&address, MAX(size_bytes, 1));
    if (result == CUDA_SUCCESS)
        *out = (rc_buffer *)(uintptr_t)address;
    return check_allocation(cuda, result, size_bytes, "GPU memory", err);
}

static void cuda_release(rc_device *device, rc_buffer *buffer)
{
    if (buffer)
        enter(device)->api.cuMemFree_v2((uintptr_t)buffer);
}

static rc_status cuda_allocate_pinned(rc_device *device, size_t size_bytes, void **out,
                                      rc_error *err)
{
    cuda_state *cuda = enter(device);
    int result = cuda->api.cuMemAllocHost_v2(out, MAX(size_bytes, 1));
    return check_allocation(cuda, result, size_bytes, "pinned memory", err);
}

static void cuda_release_pinned(rc_device *device, void *host)
{
    if (host)
        enter(device)->api.cuMemFreeHost(host);
}

static rc_status cuda_copy(rc_device *device, const rc_copy *transfer, rc_error *err)
{
    cuda_state *cuda = enter(device);
    const rc_cuda_driver *api = &cuda->api;
    void *stream = transfer->overlapped ? cuda->copy_streams[transfer->direction] : NULL;
    uint64_t address = (uintptr_t)transfer->buffer + transfer->offset_bytes;
    int result = CUDA_SUCCESS;
    if (transfer->size_bytes && transfer->direction == RC_TO_DEVICE)
        result = api->cuMemcpyHtoDAsync_v2(address, transfer->host, transfer->size_bytes, stream);
    else if (transfer->size_bytes)
        result = api->cuMemcpyDtoHAsync_v2(transfer->host, address, transfer->size_bytes, stream);
    if (result == CUDA_SUCCESS && !transfer->overlapped)
        result = api->cuStreamSynchronize(stream);
    return rc_cuda_check(api, result, "copy", err);
}

static rc_status cuda_clear(rc_device *device, rc_buffer *buffer, size_t size_bytes, rc_error *err)
{
    cuda_state *cuda = enter(device);
    int result = cuda->api.cuMemsetD8Async((uintptr_t)buffer, 0, size_bytes, NULL);
    return rc_cuda_check(&cuda->api, result, "clear a buffer", err);
}

static rc_status cuda_launch(rc_device *device, const rc_launch *launch, rc_error *err)
{
    cuda_state *cuda = enter(device);
    if (launch->blocks > INT32_MAX)
        return RC_FAIL(err, RC_EFAILED,
                       "cannot launch %" G_GUINT64_FORMAT " blocks: CUDA allows %d", launch->blocks,
                       INT32_MAX);
    rc_launch_point_at_arguments(launch, cuda->arguments);
    int result = cuda->api.cuLaunchKernel(launch->entry, (unsigned)launch->blocks, 1, 1,
                                          (unsigned)launch->block_threads, 1, 1, 0, NULL,
                                          cuda->arguments->pdata, NULL);
    return rc_cuda_check(&cuda->api, result, "launch a kernel", err);
}

static rc_status cuda_wait(rc_device *device, rc_error *err)
{
    cuda_state *cuda = enter(device);
    return rc_cuda_check(&cuda->api, cuda->api.cuCtxSynchronize(), "finish the GPU's work", err);
}

static rc_status cuda_time_launch(rc_device *device, const rc_launch *launch, double *time_s,
                                  rc_error *err)
{
    cuda_state *cuda = enter(device);
    const rc_cuda_driver *api = &cuda->api;
    int result = api->cuEventRecord(cuda->events[0], NULL);
    rc_status status = cuda_launch(device, launch, err);
    if (result == CUDA_SUCCESS)
        result = api->cuEventRecord(cuda->events[1], NULL);
    if (status == RC_OK)
        status = cuda_wait(device, err);
    if (status != RC_OK)
        return status;
    float milliseconds = 0;
    if (result == CUDA_SUCCESS)
        result = api->cuEventElapsedTime(&milliseconds, cuda->events[0], cuda->events[1]);
    *time_s = 1e-3 * milliseconds;
    return rc_cuda_check(api, result, "read the GPU's timer", err);
}

const rc_backend rc_backend_cuda = {
    .name = "cuda",
    .dialect = RC_DIALECT_CUDA,
    .numbered = true,
    .list = cuda_list,
    .open = cuda_open,
    .close = cuda_close,
    .compile = cuda_compile,
    .find = cuda_find,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .allocate_pinned = cuda_allocate_pinned,
    .release_pinned = cuda_release_pinned,
    .copy = cuda_copy,
    .clear = cuda_clear,
    .launch = cuda_launch,
    .wait = cuda_wait,
    .time_launch = cuda_time_launch,
};
