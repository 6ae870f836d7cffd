foreach(name map script trace scenario demo)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE strafeopt_formats)
  target_compile_options(fuzz_${name} PRIVATE ${STRAFEOPT_WARNINGS})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_compile_definitions(fuzz_scenario PRIVATE SCENARIO_FOLDER="${PROJECT_SOURCE_DIR}/scenarios")

# No reader reaches the search's vector code, which takes minutes to instrument.
set_source_files_properties(../src/goldsrc/lanes/batch_kernel.cpp ../src/goldsrc/search/explore/maneuver_kernel.cpp
                            TARGET_DIRECTORY strafeopt_goldsrc
                            PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-DHWY_COMPILE_ONLY_STATIC")
