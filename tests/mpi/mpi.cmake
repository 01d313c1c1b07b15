# These tests run the command. Ranks spin while they wait, so real jobs get the machine alone.
add_dependencies(test_mpi_command roofcast_command)
add_dependencies(test_mpi_ranks roofcast_command)
set_tests_properties(mpi/ranks PROPERTIES RUN_SERIAL ON)
if(TARGET roofcast_mpi)
  add_dependencies(test_mpi_ranks mpi_heat mpi_histogram mpi_oscillators)
endif()
