# Each tests/**/test_*.c is one cmocka program, linked with the helpers in tests/support.
# Each tests/**/*.cmake adds what its folder needs besides, such as a stand-in library.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB helpers CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${helpers})
target_link_libraries(test_support PUBLIC roofcast_static PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC RC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           RC_BINARY_DIR="${PROJECT_BINARY_DIR}")

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests tests/test_*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "test_([^/]*)\\.c$" "\\1" name ${program})
  string(MAKE_C_IDENTIFIER "test_${name}" target)
  add_executable(${target} tests/${program})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endforeach()

file(GLOB_RECURSE extras CONFIGURE_DEPENDS tests/*.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()

# Benchmarks are built with the tests, so that they keep compiling, but are run by hand.
add_executable(predict_speed benchmarks/predict_speed.c)
target_link_libraries(predict_speed PRIVATE roofcast_static)
add_executable(region_marks benchmarks/region_marks.c)
target_include_directories(region_marks PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(region_marks PRIVATE roofcast_region)
