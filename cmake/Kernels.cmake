# Compiler flags of the timed CPU loops. They are optimised in every build type, and only the files
# for one instruction set may use it, so that the library runs on any processor of its family.
set(kernel_dir microbench/cpu/kernels)
file(GLOB kernel_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${kernel_dir}/*.c)
set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS
             -O2 -ffp-contract=fast -fno-math-errno -fno-tree-vectorize -fno-tree-slp-vectorize
             -falign-loops=64)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_property(SOURCE ${kernel_dir}/fma_scalar.c ${kernel_dir}/fma_128.c ${kernel_dir}/avx2.c
               APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE ${kernel_dir}/avx512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mfma)
endif()
