/* The real OpenCL loader, with the shortcomings of lesser devices and drivers added on order. */
#include <dlfcn.h>
#include <string.h>

#include "device/opencl/api.h"
#include "tests/device/stand_ins/faults.h"

/* Copies the address of the function that the calling one hides. */
#define FIND_REAL(pointer)                                                                         \
    memcpy(&(pointer), &(void *){dlsym(RTLD_NEXT, __func__)}, sizeof(pointer))

int clGetPlatformIDs(uint32_t room, void **platforms, uint32_t *count)
{
    rc_opencl_api real;
    FIND_REAL(real.clGetPlatformIDs);
    int result = FAULT();
    return result ? result : real.clGetPlatformIDs(room, platforms, count);
}

int clGetDeviceInfo(void *device, uint32_t name, size_t size, void *value, size_t *needed)
{
    rc_opencl_query real;
    FIND_REAL(real);
    int result = real(device, name, size, value, needed);
    if (result != CL_SUCCESS || !value)
        return result;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && ordered("MAX_ALLOCATION", 0))
        *(uint64_t *)value = ordered("MAX_ALLOCATION", 0);
    if (name == CL_DEVICE_TYPE && ordered("AS_GPU", 0))
        *(uint64_t *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_EXTENSIONS && ordered("NO_F64", 0))
        g_strlcpy(value, "cl_khr_byte_addressable_store", size);
    return result;
}

int clGetEventProfilingInfo(void *event, uint32_t name, size_t size, void *value, size_t *needed)
{
    rc_opencl_query real;
    FIND_REAL(real);
    int result = real(event, name, size, value, needed);
    *(uint64_t *)value *= ordered("TIMER_SPEED", 1);
    return result;
}

void *clCreateKernel(void *program, const char *name, int *result)
{
    rc_opencl_api real;
    FIND_REAL(real.clCreateKernel);
    *result = ordered(name, 0);
    return *result ? NULL : real.clCreateKernel(program, name, result);
}
