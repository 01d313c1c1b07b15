# The coverage-guided fuzzer. It needs Clang and -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link.
add_executable(fuzz_descriptor EXCLUDE_FROM_ALL tests/fuzz/descriptor_fuzzer.c)
target_link_libraries(fuzz_descriptor PRIVATE roofcast_static)
target_link_options(fuzz_descriptor PRIVATE -fsanitize=fuzzer)
