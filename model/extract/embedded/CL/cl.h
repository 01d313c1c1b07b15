/* Stands in for the OpenCL host API's header, so that source can be read where none is installed. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint, cl_bool;
typedef int64_t cl_long;
typedef uint64_t cl_ulong, cl_device_type, cl_mem_flags, cl_command_queue_properties, cl_queue_properties;
typedef intptr_t cl_context_properties;
typedef unsigned char cl_uchar;
typedef float cl_float;
typedef double cl_double;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;

enum {
    CL_SUCCESS = 0, CL_DEVICE_NOT_FOUND = -1, CL_BUILD_PROGRAM_FAILURE = -11, CL_FALSE = 0, CL_TRUE = 1,
    CL_DEVICE_TYPE_DEFAULT = 1, CL_DEVICE_TYPE_CPU = 2, CL_DEVICE_TYPE_GPU = 4, CL_DEVICE_TYPE_ALL = -1,
    CL_MEM_READ_WRITE = 1, CL_MEM_WRITE_ONLY = 2, CL_MEM_READ_ONLY = 4, CL_MEM_USE_HOST_PTR = 8,
    CL_MEM_ALLOC_HOST_PTR = 16, CL_MEM_COPY_HOST_PTR = 32, CL_QUEUE_PROFILING_ENABLE = 2,
    /* Keys of queries, whose values play no part. */
    CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION,
    CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_COMPUTE_UNITS, CL_CONTEXT_PLATFORM,
    CL_CONTEXT_DEVICES, CL_QUEUE_PROPERTIES, CL_PROGRAM_BUILD_LOG, CL_KERNEL_WORK_GROUP_SIZE,
    CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END
};

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t bytes, void *host, cl_int *status);
cl_kernel clCreateKernel(cl_program, const char *name, cl_int *status);
cl_int clSetKernelArg(cl_kernel, cl_uint position, size_t bytes, const void *value);
cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint rank, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool blocking, size_t offset, size_t bytes,
                            const void *host, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool blocking, size_t offset, size_t bytes,
                           void *host, cl_uint, const cl_event *, cl_event *);
cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, cl_uint, const cl_event *, cl_event *);
cl_int clFinish(cl_command_queue), clWaitForEvents(cl_uint, const cl_event *);

cl_context clCreateContext(), clCreateContextFromType();
cl_command_queue clCreateCommandQueue(), clCreateCommandQueueWithProperties();
cl_program clCreateProgramWithSource();
cl_int clGetPlatformIDs(), clGetPlatformInfo(), clGetDeviceIDs(), clGetDeviceInfo(), clGetContextInfo(),
    clBuildProgram(), clGetProgramBuildInfo(), clGetKernelWorkGroupInfo(), clGetEventProfilingInfo(),
    clFlush(), clReleaseMemObject(), clReleaseKernel(), clReleaseProgram(), clReleaseEvent(),
    clReleaseCommandQueue(), clReleaseContext(), clReleaseDevice();
