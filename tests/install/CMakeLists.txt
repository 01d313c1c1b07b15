# A project outside roofcast's own, which scripts/check builds against an installed tree.
cmake_minimum_required(VERSION 3.22)
project(pick_device C)
find_package(roofcast 0.1 REQUIRED)
add_executable(pick_device pick_device.c)
target_link_libraries(pick_device PRIVATE roofcast::roofcast)
