file(GLOB targets CONFIGURE_DEPENDS tests/fuzz/*_target.c)
add_library(fuzz_targets STATIC ${targets} tests/fuzz/mutate.c)
target_link_libraries(fuzz_targets PUBLIC test_support)
target_link_libraries(test_fuzz_mutants PRIVATE fuzz_targets)

# The coverage-guided fuzzers. They need Clang and -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link.
foreach(name IN ITEMS descriptor prediction profile import runs scaling)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL tests/fuzz/fuzzer.c)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
