# Compiles the shipped profiles, and every file in a folder named `embedded`, into the library.
# model/support/embedded.h reads them back by their path in the source tree.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       model/* device/* microbench/* validation/* configs/machines/*.yaml)
  list(FILTER files INCLUDE REGEX "/embedded/|^configs/")
  set(output ${PROJECT_BINARY_DIR}/generated/embedded_files.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${output} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_LIST_FILE} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  target_sources(roofcast_objects PRIVATE ${output})
  return()
endif()

set(arrays "")
set(rows "")
foreach(path IN LISTS FILES)
  string(MAKE_C_IDENTIFIER "${path}" symbol)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", (const char *)${symbol}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"model/support/embedded.h\"\n${arrays}"
     "const rc_embedded_file rc_embedded_files[] = {\n${rows}    {0, 0}};\n")
