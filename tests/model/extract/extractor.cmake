# Any test may load source code, so all of them need the module. Without it, those here cannot run.
if(TARGET roofcast_extract)
  add_dependencies(test_support roofcast_extract)
else()
  get_directory_property(names TESTS)
  list(FILTER names INCLUDE REGEX "^model/extract/")
  set_tests_properties(${names} PROPERTIES DISABLED ON)
endif()
