# Libraries that stand in for GPU drivers. Tests select them through roofcast's own variables.
add_library(stand_in_nvidia MODULE ${CMAKE_CURRENT_LIST_DIR}/cuda.c
            ${CMAKE_CURRENT_LIST_DIR}/nvrtc.c ${CMAKE_CURRENT_LIST_DIR}/nvml.c)
add_library(stand_in_opencl MODULE ${CMAKE_CURRENT_LIST_DIR}/opencl.c)
foreach(library stand_in_nvidia stand_in_opencl)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR} include)
  target_link_libraries(${library} PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
  target_compile_options(${library} PRIVATE -Wno-missing-prototypes)
  set_target_properties(${library} PROPERTIES C_VISIBILITY_PRESET default)
  add_dependencies(test_support ${library})
endforeach()

# What the OpenCL stand-in does not define is found in the real loader, which it depends on.
find_library(OPENCL_LOADER NAMES libOpenCL.so.1)
if(OPENCL_LOADER)
  target_link_libraries(stand_in_opencl PRIVATE -Wl,--no-as-needed ${OPENCL_LOADER})
endif()
