/* Loads the OpenCL ICD loader and words its errors. */
#include "device/opencl/api.h"

#include "device/loader.h"
#include "model/support/error.h"

static const rc_symbol symbols[] = {
    RC_SYMBOL(rc_opencl_api, clGetPlatformIDs),
    RC_SYMBOL(rc_opencl_api, clGetDeviceIDs),
    RC_SYMBOL(rc_opencl_api, clGetPlatformInfo),
    RC_SYMBOL(rc_opencl_api, clGetDeviceInfo),
    RC_SYMBOL(rc_opencl_api, clGetEventProfilingInfo),
    RC_SYMBOL(rc_opencl_api, clCreateContext),
    RC_SYMBOL(rc_opencl_api, clCreateCommandQueue),
    RC_SYMBOL(rc_opencl_api, clCreateProgramWithSource),
    RC_SYMBOL(rc_opencl_api, clBuildProgram),
    RC_SYMBOL(rc_opencl_api, clGetProgramBuildInfo),
    RC_SYMBOL(rc_opencl_api, clCreateKernel),
    RC_SYMBOL(rc_opencl_api, clSetKernelArg),
    RC_SYMBOL(rc_opencl_api, clCreateBuffer),
    RC_SYMBOL(rc_opencl_api, clEnqueueReadBuffer),
    RC_SYMBOL(rc_opencl_api, clEnqueueWriteBuffer),
    RC_SYMBOL(rc_opencl_api, clEnqueueFillBuffer),
    RC_SYMBOL(rc_opencl_api, clEnqueueMapBuffer),
    RC_SYMBOL(rc_opencl_api, clEnqueueUnmapMemObject),
    RC_SYMBOL(rc_opencl_api, clEnqueueNDRangeKernel),
    RC_SYMBOL(rc_opencl_api, clFlush),
    RC_SYMBOL(rc_opencl_api, clFinish),
    RC_SYMBOL(rc_opencl_api, clReleaseEvent),
    RC_SYMBOL(rc_opencl_api, clReleaseMemObject),
    RC_SYMBOL(rc_opencl_api, clReleaseKernel),
    RC_SYMBOL(rc_opencl_api, clReleaseProgram),
    RC_SYMBOL(rc_opencl_api, clReleaseCommandQueue),
    RC_SYMBOL(rc_opencl_api, clReleaseContext),
    {0},
};

static const rc_library library = {
    .what = "the OpenCL loader",
    .variable = "ROOFCAST_OPENCL",
    .files = (const char *const[]){"libOpenCL.so.1", NULL},
    .remedy = "install ocl-icd-libopencl1 and your GPU's OpenCL driver",
    .symbols = symbols,
};

static const struct {
    int result;
    rc_status status;
    const char *text;
} failures[] = {
    {CL_DEVICE_NOT_AVAILABLE, RC_EUNAVAILABLE, "the device is busy or unavailable"},
    {CL_COMPILER_NOT_AVAILABLE, RC_EUNAVAILABLE, "the driver has no compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, RC_ENOMEM, "the device is out of memory"},
    {CL_OUT_OF_HOST_MEMORY, RC_ENOMEM, "the host is out of memory"},
    {CL_INVALID_BUFFER_SIZE, RC_ENOMEM, "the device allows no buffer that large"},
    {CL_OUT_OF_RESOURCES, RC_EFAILED, "the device ran out of resources, or a kernel faulted"},
    {CL_INVALID_COMMAND_QUEUE, RC_EFAILED, "the queue is broken, as after a kernel's fault"},
    {CL_INVALID_WORK_GROUP_SIZE, RC_EFAILED, "the kernel cannot run in blocks of that size"},
    {CL_INVALID_VALUE, RC_EFAILED, "a value is out of range"},
};

rc_status rc_opencl_load(rc_opencl_api *cl, rc_error *err)
{
    return rc_library_load(&library, cl, err);
}

rc_status rc_opencl_check(int result, const char *action, rc_error *err)
{
    if (result == CL_SUCCESS)
        return RC_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++)
        if (failures[i].result == result)
            return RC_FAIL(err, failures[i].status, "cannot %s: %s (OpenCL error %d)", action,
                           failures[i].text, result);
    return RC_FAIL(err, RC_EFAILED, "cannot %s: OpenCL error %d", action, result);
}
