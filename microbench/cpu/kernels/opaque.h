/* What keeps the compiler from changing a timed loop. */
#ifndef RC_MICROBENCH_OPAQUE_H
#define RC_MICROBENCH_OPAQUE_H

/** For a loop that takes its operation as a constant, so that each caller gets its own copy. */
#define RC_SPECIALISED static inline __attribute__((always_inline))

/** Unrolls the next loop fully, so that the small arrays that it indexes live in registers. */
#define RC_UNROLLED _Pragma("GCC unroll 32")

/* These cost no instruction, but the compiler must compute the variable, and forget its value. */
#define RC_HIDE_INTEGER(variable) __asm__ volatile("" : "+r"(variable))
#if defined(__x86_64__)
#define RC_HIDE_REAL(variable) __asm__ volatile("" : "+v"(variable))
#elif defined(__aarch64__)
#define RC_HIDE_REAL(variable) __asm__ volatile("" : "+w"(variable))
#else
#define RC_HIDE_REAL(variable) __asm__ volatile("" : "+g"(variable))
#endif

/** The compiler must finish its stores, and forget what memory holds. */
#define RC_HIDE_MEMORY() __asm__ volatile("" : : : "memory")

#endif
