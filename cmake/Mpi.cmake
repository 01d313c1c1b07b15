# The program that measures MPI, and the example applications. They alone link MPI, so the library
# and the command run where it is missing, and still predict.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(STATUS "Without MPI 3 or later: roofcast will predict MPI programs but not measure MPI")
  return()
endif()

add_library(mpi_runtime INTERFACE)
target_link_libraries(mpi_runtime INTERFACE MPI::MPI_C m)
if(ROOFCAST_SANITIZE)
  # Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
  set(unchecked ${PROJECT_BINARY_DIR}/generated/mpi_leaks.c)
  file(CONFIGURE OUTPUT ${unchecked} CONTENT "#include <sanitizer/lsan_interface.h>
__attribute__((visibility(\"default\"))) int __lsan_is_turned_off(void) { return 1; }\n")
  target_sources(mpi_runtime INTERFACE ${unchecked})
endif()

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/microbench/mpi/module/*.c)
add_executable(roofcast_mpi ${sources})
set_target_properties(roofcast_mpi PROPERTIES OUTPUT_NAME roofcast-mpi)
target_link_libraries(roofcast_mpi PRIVATE roofcast_static mpi_runtime)
add_dependencies(roofcast_command roofcast_mpi)

foreach(name heat histogram oscillators)
  add_executable(mpi_${name} apps/mpi/${name}/${name}.c apps/mpi/common/driver.c)
  target_compile_options(mpi_${name} PRIVATE -O3)
  target_link_libraries(mpi_${name} PRIVATE mpi_runtime)
endforeach()
