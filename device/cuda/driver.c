/* Loads the CUDA driver and words its errors. */
#include "device/cuda/driver.h"

#include "device/loader.h"
#include "model/support/error.h"

static const rc_symbol symbols[] = {
    RC_SYMBOL(rc_cuda_driver, cuInit),
    RC_SYMBOL(rc_cuda_driver, cuDriverGetVersion),
    RC_SYMBOL(rc_cuda_driver, cuGetErrorString),
    RC_SYMBOL(rc_cuda_driver, cuDeviceGetCount),
    RC_SYMBOL(rc_cuda_driver, cuDeviceGet),
    RC_SYMBOL(rc_cuda_driver, cuDeviceGetName),
    RC_SYMBOL(rc_cuda_driver, cuDeviceGetUuid),
    RC_SYMBOL(rc_cuda_driver, cuDeviceGetAttribute),
    RC_SYMBOL(rc_cuda_driver, cuDeviceTotalMem_v2),
    RC_SYMBOL(rc_cuda_driver, cuCtxCreate_v2),
    RC_SYMBOL(rc_cuda_driver, cuCtxDestroy_v2),
    RC_SYMBOL(rc_cuda_driver, cuCtxSetCurrent),
    RC_SYMBOL(rc_cuda_driver, cuCtxSynchronize),
    RC_SYMBOL(rc_cuda_driver, cuModuleLoadData),
    RC_SYMBOL(rc_cuda_driver, cuModuleGetFunction),
    RC_SYMBOL(rc_cuda_driver, cuMemAlloc_v2),
    RC_SYMBOL(rc_cuda_driver, cuMemFree_v2),
    RC_SYMBOL(rc_cuda_driver, cuMemAllocHost_v2),
    RC_SYMBOL(rc_cuda_driver, cuMemFreeHost),
    RC_SYMBOL(rc_cuda_driver, cuMemcpyHtoDAsync_v2),
    RC_SYMBOL(rc_cuda_driver, cuMemcpyDtoHAsync_v2),
    RC_SYMBOL(rc_cuda_driver, cuMemsetD8Async),
    RC_SYMBOL(rc_cuda_driver, cuStreamCreate),
    RC_SYMBOL(rc_cuda_driver, cuStreamSynchronize),
    RC_SYMBOL(rc_cuda_driver, cuLaunchKernel),
    RC_SYMBOL(rc_cuda_driver, cuEventCreate),
    RC_SYMBOL(rc_cuda_driver, cuEventRecord),
    RC_SYMBOL(rc_cuda_driver, cuEventElapsedTime),
    {0},
};

static const rc_library library = {
    .what = "the CUDA driver",
    .variable = "ROOFCAST_CUDA_DRIVER",
    .files = (const char *const[]){"libcuda.so.1", NULL},
    .remedy = "for an NVIDIA GPU, install its driver",
    .symbols = symbols,
};

rc_status rc_cuda_driver_load(rc_cuda_driver *cuda, rc_error *err)
{
    rc_status status = rc_library_load(&library, cuda, err);
    if (status != RC_OK)
        return status;
    int result = cuda->cuInit(0);
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    if (result == CUDA_ERROR_NO_DEVICE && visible)
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "the CUDA driver finds no GPU with CUDA_VISIBLE_DEVICES=\"%s\"", visible);
    if (result == CUDA_ERROR_NO_DEVICE)
        return RC_FAIL(err, RC_EUNAVAILABLE, "the CUDA driver finds no GPU");
    if (result == CUDA_ERROR_STUB_LIBRARY)
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "the CUDA library found is the toolkit's stub, not a driver; take its "
                       "`stubs` folder out of LD_LIBRARY_PATH");
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "the CUDA driver does not start in a child process; if this program uses "
                       "CUDA itself, list and measure devices before its first CUDA call");
    return rc_cuda_check(cuda, result, "start the CUDA driver", err) == RC_OK ? RC_OK
                                                                              : RC_EUNAVAILABLE;
}

rc_status rc_cuda_check(const rc_cuda_driver *cuda, int result, const char *action, rc_error *err)
{
    if (result == CUDA_SUCCESS)
        return RC_OK;
    const char *text = NULL;
    cuda->cuGetErrorString(result, &text);
    rc_error_set(err, "cannot %s: %s (CUDA error %d)", action, text ? text : "unknown error",
                 result);
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return RC_ENOMEM;
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
        return RC_EUNAVAILABLE;
    default:
        return RC_EFAILED;
    }
}
