# The last commit, cloned and built by Clang without the optional parts, works once installed and moved.
git rev-parse HEAD >/dev/null 2>&1 || skip "this is not a git checkout"
build_with_tests
make_scratch
git clone -q "file://$PWD" "$scratch/clone"
build "$scratch/clone" "$scratch/clone/build" -DCMAKE_C_COMPILER=clang-19 -DROOFCAST_WERROR=ON \
    -DROOFCAST_LIBCLANG=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
cmake --install "$scratch/clone/build" --prefix "$scratch/prefix" >/dev/null
rm -rf "$scratch/clone"
mv "$scratch/prefix" "$scratch/moved"

status=0
"$scratch/moved/bin/roofcast" describe apps/linear_algebra/gemm.c || status=$?
[ "$status" = 3 ] || fail "Reading source without libclang exited with $status, not 3."

mkdir "$scratch/input"
build/roofcast describe "$PWD/apps/linear_algebra/gemm.c" -o "$scratch/input/gemm.yaml"
try_installed "$scratch/moved" "$scratch/input/gemm.yaml"
