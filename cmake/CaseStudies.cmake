# The case studies. They read their kernels from the source tree, so they are not installed.
set(studies ${PROJECT_SOURCE_DIR}/apps/case_studies)
add_library(case_study STATIC ${studies}/common/study.c)
target_link_libraries(case_study PUBLIC roofcast_cli roofcast)
target_compile_definitions(case_study PRIVATE STUDY_SOURCE_DIR="${studies}")
# The programs call their kernels serially, for the answers; roofcast builds them with OpenMP to
# time them.
target_compile_options(case_study INTERFACE -Wno-unknown-pragmas -Wno-vla)

function(rc_add_case_study name)
  file(GLOB sources CONFIGURE_DEPENDS ${studies}/${name}/*.c)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE case_study ${ARGN})
endfunction()

rc_add_case_study(similarity_search)

pkg_check_modules(PNG IMPORTED_TARGET libpng>=1.6.29)
if(PNG_FOUND)
  rc_add_case_study(image_pipeline PkgConfig::PNG)
else()
  message(STATUS "Without libpng: the image pipeline case study is left out")
endif()
