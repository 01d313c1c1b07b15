# Folders depend on one another one way only, and each public header compiles alone.
c_files | xargs -0 awk -f scripts/checks/layers.awk
for header in include/roofcast/*.h; do
    gcc -std=c11 -Wall -Wextra -Werror -Iinclude -fsyntax-only -x c "$header"
    g++ -std=c++11 -Wall -Wextra -Werror -Iinclude -fsyntax-only -x c++ "$header"
done
