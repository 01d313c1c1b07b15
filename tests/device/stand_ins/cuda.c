/* A CUDA driver on host memory. It checks contexts and bounds as the real one does, runs the few
 * kernels below, and does nothing for any other. A module's image is its source text. */
#include <string.h>

#include "device/cuda/driver.h"
#include "model/support/clock.h"
#include "tests/device/stand_ins/faults.h"

enum {
    INVALID_VALUE = 1,
    INVALID_CONTEXT = 201,
    MEMORY_BYTES = 64 << 20,
};

typedef struct {
    GHashTable *buffers; /* From an address to its size. */
    size_t used_bytes;
    int fault; /* A kernel's fault stays with its context. */
} context;

static _Thread_local context *current;

static int context_result(int ordered_result)
{
    if (!current)
        return INVALID_CONTEXT;
    return current->fault ? current->fault : ordered_result;
}

int cuInit(unsigned flags)
{
    return flags ? INVALID_VALUE : FAULT();
}

int cuDriverGetVersion(int *version)
{
    *version = 12040;
    return 0;
}

int cuGetErrorString(int result, const char **text)
{
    *text = result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "as ordered";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = ordered("GPUS", 1);
    return FAULT();
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return FAULT();
}

int cuDeviceGetName(char *name, int size, int device)
{
    g_snprintf(name, size, "Stand-in %d", device);
    return 0;
}

int cuDeviceGetUuid(uint8_t *uuid, int device)
{
    for (int i = 0; i < 16; i++)
        uuid[i] = (uint8_t)(0x11 * i + device);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int values[CUDA_MAX_BLOCKS_PER_MULTIPROCESSOR + 1] = {
        [CUDA_MAX_THREADS_PER_BLOCK] = 1024,
        [CUDA_WARP_SIZE] = 32,
        [CUDA_CLOCK_RATE_KHZ] = 1500000,
        [CUDA_MULTIPROCESSOR_COUNT] = 2 + device,
        [CUDA_L2_CACHE_SIZE] = 256 << 10,
        [CUDA_MAX_THREADS_PER_MULTIPROCESSOR] = 512,
        [CUDA_COMPUTE_CAPABILITY_MAJOR] = ordered("MAJOR", 9),
    };
    *value = values[attribute];
    return 0;
}

int cuDeviceTotalMem_v2(size_t *size, int device)
{
    (void)device;
    *size = MEMORY_BYTES;
    return FAULT();
}

int cuCtxCreate_v2(context **out, unsigned flags, int device)
{
    (void)flags, (void)device;
    int result = FAULT();
    if (result == 0) {
        *out = current = g_new0(context, 1);
        current->buffers = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    }
    return result;
}

int cuCtxDestroy_v2(context *old)
{
    g_hash_table_unref(old->buffers);
    g_free(old);
    current = NULL;
    return 0;
}

int cuCtxSetCurrent(context *next)
{
    current = next;
    return 0;
}

int cuCtxSynchronize(void)
{
    return context_result(FAULT());
}

int cuModuleLoadData(const char **module, const char *image)
{
    *module = g_intern_string(image);
    return context_result(FAULT());
}

int cuModuleGetFunction(const char **function, const char *module, const char *name)
{
    *function = g_intern_string(name);
    return context_result(strstr(module, name) ? 0 : CUDA_ERROR_NOT_FOUND);
}

int cuMemAllocHost_v2(void **host, size_t size)
{
    int result = context_result(size ? FAULT() : INVALID_VALUE);
    if (result == 0 && size + current->used_bytes > (size_t)ordered("FREE_BYTES", MEMORY_BYTES))
        result = CUDA_ERROR_OUT_OF_MEMORY;
    if (result == 0) {
        *host = g_malloc0(size);
        g_hash_table_insert(current->buffers, *host, GSIZE_TO_POINTER(size));
        current->used_bytes += size;
    }
    return result;
}

int cuMemFreeHost(void *host)
{
    current->used_bytes -= GPOINTER_TO_SIZE(g_hash_table_lookup(current->buffers, host));
    return g_hash_table_remove(current->buffers, host) ? 0 : INVALID_VALUE;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    void *data = NULL;
    int result = cuMemAllocHost_v2(&data, size);
    *address = (uintptr_t)data;
    return result;
}

int cuMemFree_v2(uint64_t address)
{
    return cuMemFreeHost((void *)(uintptr_t)address);
}

static int check_range(uint64_t address, size_t size)
{
    int result = context_result(ordered("copy", 0));
    if (result)
        return result;
    GHashTableIter each;
    g_hash_table_iter_init(&each, current->buffers);
    for (void *start, *length; g_hash_table_iter_next(&each, &start, &length);)
        if (address >= (uintptr_t)start &&
            address + size <= (uintptr_t)start + GPOINTER_TO_SIZE(length))
            return 0;
    return INVALID_VALUE;
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t size, void *stream)
{
    (void)stream;
    int result = check_range(to, size);
    if (result == 0)
        memcpy((void *)(uintptr_t)to, from, size);
    return result;
}

int cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t size, void *stream)
{
    (void)stream;
    int result = check_range(from, size);
    if (result == 0)
        memcpy(to, (const void *)(uintptr_t)from, size);
    return result;
}

int cuMemsetD8Async(uint64_t to, unsigned char value, size_t count, void *stream)
{
    (void)stream;
    int result = check_range(to, count);
    if (result == 0)
        memset((void *)(uintptr_t)to, value, count);
    return result;
}

int cuStreamCreate(void **stream, unsigned flags)
{
    (void)flags;
    *stream = current;
    return context_result(FAULT());
}

int cuStreamSynchronize(void *stream)
{
    (void)stream;
    return context_result(0);
}

#define ARGUMENT(type, index) (*(type *)arguments[index])

static void run_kernel(const char *name, size_t threads, void **arguments)
{
    if (g_str_equal(name, "scale_add")) {
        for (size_t i = 0; i < MIN(threads, (size_t)ARGUMENT(int64_t, 3)); i++)
            ARGUMENT(float *, 0)[i] += ARGUMENT(float, 2) * ARGUMENT(float *, 1)[i];
    } else if (g_str_equal(name, "fill")) {
        for (size_t i = 0; i < MIN(threads, ARGUMENT(uint32_t, 3)); i++)
            ARGUMENT(uint32_t *, 1)[i] = ARGUMENT(uint32_t, 4);
    } else if (g_str_equal(name, "spin")) {
        g_usleep(ARGUMENT(uint32_t, 5));
        ARGUMENT(uint32_t *, 2)[0] = ARGUMENT(uint32_t, 5);
    }
}

int cuLaunchKernel(const char *name, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                   void *stream, void **arguments, void **extra)
{
    (void)shared_size, (void)stream, (void)extra;
    size_t threads = (size_t)grid_x * grid_y * grid_z * block_x * block_y * block_z;
    int result = context_result(threads && block_x <= 1024 ? 0 : INVALID_VALUE);
    if (result == 0) {
        run_kernel(name, threads, arguments);
        current->fault = ordered(name, 0);
    }
    return result;
}

int cuEventCreate(void **event, unsigned flags)
{
    (void)flags;
    return cuMemAllocHost_v2(event, sizeof(double));
}

int cuEventRecord(double *event, void *stream)
{
    (void)stream;
    *event = rc_clock_s();
    return context_result(0);
}

int cuEventElapsedTime(float *milliseconds, const double *start, const double *end)
{
    *milliseconds = (float)(1e3 * (*end - *start));
    return context_result(FAULT());
}
