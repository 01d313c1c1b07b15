# The tests pass in an optimised build with warnings as errors.
build_with_tests
run_tests build
