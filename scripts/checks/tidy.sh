# clang-tidy finds nothing in the library, the command or the tests.
build_with_tests
sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/compile_commands.json |
    grep -vF -e "$PWD/build/" -e "$PWD/apps/" -e /fixtures/ | sort -u |
    xargs -d '\n' -n 4 -P "$CMAKE_BUILD_PARALLEL_LEVEL" clang-tidy-19 -p build --quiet 2>&1 |
    sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
