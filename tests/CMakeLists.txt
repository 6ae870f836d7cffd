find_package(Catch2 REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_executable(strafeopt_tests ${test_sources} ${support_sources})
set_target_properties(strafeopt_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(strafeopt_tests PRIVATE .)
target_link_libraries(strafeopt_tests PRIVATE strafeopt_engine Catch2::Catch2WithMain)
link_hot_code_first(strafeopt_tests)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_include_directories(strafeopt_tests BEFORE PRIVATE support/catch2_v3)
endif()
# Catch2's macros take minutes to optimise, and the work is done in the libraries.
target_compile_options(strafeopt_tests PRIVATE ${STRAFEOPT_WARNINGS} -O0)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "PROJECT_FOLDER=\"${PROJECT_SOURCE_DIR}\";PROGRAM_PATH=\"$<TARGET_FILE:strafeopt>\"")
add_dependencies(strafeopt_tests strafeopt)

include(Catch)
catch_discover_tests(strafeopt_tests TEST_SPEC "~[slow]" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
# The sanitisers leave these out: they are long searches through code that the others reach too.
catch_discover_tests(strafeopt_tests TEST_SPEC "[slow]" PROPERTIES LABELS slow SKIP_REGULAR_EXPRESSION "SKIPPED:")
