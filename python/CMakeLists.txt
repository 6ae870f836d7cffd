if(NOT SKBUILD)
  # The system's, for which scripts/packages installs NumPy. Set Python_EXECUTABLE for another.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB module_sources CONFIGURE_DEPENDS src/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${module_sources})
target_link_libraries(_core PRIVATE strafeopt::strafeopt)
target_compile_options(_core PRIVATE ${STRAFEOPT_WARNINGS} ${STRAFEOPT_COLD_CODE})

if(SKBUILD)
  install(TARGETS _core DESTINATION strafeopt COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:strafeopt> DESTINATION strafeopt/bin COMPONENT python)
  return()
endif()

# A package that Python can import from the build's folder `python`.
set(package ${CMAKE_CURRENT_BINARY_DIR}/strafeopt)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/strafeopt strafeopt/*.py strafeopt/*.pyi strafeopt/py.typed)
foreach(name IN LISTS package_files)
  configure_file(strafeopt/${name} ${package}/${name} COPYONLY)
endforeach()

file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/strafeopt ${package}/bin/strafeopt SYMBOLIC)

if(STRAFEOPT_TESTS)
  add_dependencies(strafeopt_tests _core)
  add_test(NAME python COMMAND Python::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};STRAFEOPT=$<TARGET_FILE:strafeopt>")
endif()
