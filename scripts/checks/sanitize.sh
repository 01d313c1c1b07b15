# The tests pass under the address and undefined-behaviour sanitizers.
build . build-sanitize -DROOFCAST_TESTS=ON -DROOFCAST_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS_DEBUG=-Og
UBSAN_OPTIONS=print_stacktrace=1 run_tests build-sanitize
