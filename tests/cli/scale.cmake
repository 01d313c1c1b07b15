# Programs for the sweeps' tests. They run on a clock of their own, so their regions' times are
# exact; and without sanitizers, like the marker library that is loaded into them.
function(rc_add_swept_program name source)
  add_executable(${name} ${source} tests/cli/programs/clock.c)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -g -O1 -fopenmp -fno-builtin -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fopenmp -fno-sanitize=all LINKER:--export-dynamic)
  target_link_libraries(${name} PRIVATE roofcast_region)
  add_dependencies(test_cli_scale ${name})
endfunction()

rc_add_swept_program(swept_patterns tests/cli/programs/patterns.c)
rc_add_swept_program(swept_example apps/examples/programs/imbalanced.c)
rc_add_swept_program(swept_unmarked apps/examples/programs/imbalanced.c)
target_compile_definitions(swept_unmarked PRIVATE UNMARKED)
