# The test runs both programs, and needs libpng as one of them does.
if(PNG_FOUND)
  target_link_libraries(test_case_studies_studies PRIVATE PkgConfig::PNG)
  add_dependencies(test_case_studies_studies similarity_search image_pipeline)
else()
  set_target_properties(test_case_studies_studies PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(case_studies/studies PROPERTIES DISABLED ON)
endif()
