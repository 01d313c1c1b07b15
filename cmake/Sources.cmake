# Adds every C file under the given folders to the library. Subfolders named `embedded` hold text
# that is compiled at run time, and those named `module` are built apart from the library.
function(rc_add_sources)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "/(embedded|module)/")
    target_sources(roofcast_objects PRIVATE ${sources})
  endforeach()
endfunction()
