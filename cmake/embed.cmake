# Builds the pages' scripts and style into the program: src/report/page/run.js becomes the string literal
# that `#include "page/run.js.inc"` yields.
file(GLOB page_files CONFIGURE_DEPENDS src/report/page/*.js src/report/page/*.css)
foreach(page_file IN LISTS page_files)
  cmake_path(GET page_file FILENAME page_name)
  file(READ ${page_file} page_text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/page/${page_name}.inc
       CONTENT "R\"embedded(@page_text@)embedded\"\n" @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
target_include_directories(strafeopt_report PRIVATE ${PROJECT_BINARY_DIR}/embedded)
