/* What lets the kernels beside this file compile as both CUDA and OpenCL C.
 *
 * The host defines BLOCK_THREADS, WARP_THREADS, VECTOR_LANES and each file's own macros first. */
#ifdef __CUDACC__
#define KERNEL extern "C" __global__ void
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define IN_SHARED
#define RESTRICT __restrict__
#define BARRIER() __syncthreads()
#define THREAD threadIdx.x
#define BLOCK blockIdx.x
#define BLOCKS gridDim.x
#define HAS_PTX 1
typedef unsigned long long u64;
#else
#define KERNEL __kernel void
#define FUNCTION static inline
#define GLOBAL __global
#define SHARED __local
#define IN_SHARED __local
#define RESTRICT restrict
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((u32)get_local_id(0))
#define BLOCK ((u32)get_group_id(0))
#define BLOCKS ((u32)get_num_groups(0))
#ifdef cl_nv_pragma_unroll
#define HAS_PTX 1
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef ulong u64;
#endif

typedef unsigned char u8;
typedef unsigned int u32;

#define ITEM (BLOCK * BLOCK_THREADS + THREAD)

/* Every kernel takes the same arguments: two large buffers, a word per thread for results, two
 * numbers whose meaning is its own, how often to repeat, and a number new to each launch. */
#define ARGUMENTS(In, Out)                                                                         \
    const GLOBAL In *RESTRICT in, GLOBAL Out *RESTRICT out, GLOBAL u32 *RESTRICT sink, u32 size,   \
        u32 stride, u32 rounds, u32 seed

/* Two rounds of multiply and shift: cheap, and every bit depends on all of x. */
FUNCTION u32 hash(u32 x)
{
    x *= 0x9e3779b1u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    return x ^ (x >> 15);
}
