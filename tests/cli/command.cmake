# The tests in this folder call what the commands share, and run the command itself.
get_directory_property(targets DIRECTORY ${PROJECT_SOURCE_DIR} BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^test_cli_")
foreach(target IN LISTS targets)
  target_link_libraries(${target} PRIVATE roofcast_cli test_support)
  add_dependencies(${target} roofcast_command)
endforeach()
