# Each layer is a library that sees only its own headers and those of the layers it uses, so an include that
# points the wrong way does not compile.

set(STRAFEOPT_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Only where the code is known to be clean: a newer compiler's new warning must not stop a user's build.
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 14)\\.")
  list(APPEND STRAFEOPT_WARNINGS -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these falsely inside std::string and std::optional once they are inlined.
  list(APPEND STRAFEOPT_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
endif()

# For code outside the search's inner loops, where more optimisation only costs build time.
set(STRAFEOPT_COLD_CODE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize,Threads>:-O0>)

# Of an inline function's copies the linker keeps the first, and one from cold code or from a test would slow the
# simulator and the search. Link options come before the program's own objects.
function(link_hot_code_first program)
  foreach(layer goldsrc engine stance)
    target_link_options(${program} PRIVATE $<TARGET_OBJECTS:strafeopt_${layer}>)
  endforeach()
endfunction()

# Compiles those of a layer's files that match `pattern` as cold code. They become a target of their own, since a
# unity build does not unite files that have options of their own.
function(split_off_cold_code name pattern)
  set(layer strafeopt_${name})
  get_target_property(hot ${layer} SOURCES)
  set(cold ${hot})
  list(FILTER cold INCLUDE REGEX ${pattern})
  list(FILTER hot EXCLUDE REGEX ${pattern})
  add_library(${layer}_cold OBJECT ${cold})
  foreach(property INCLUDE_DIRECTORIES COMPILE_OPTIONS LINK_LIBRARIES)
    get_target_property(value ${layer} ${property})
    set_property(TARGET ${layer}_cold PROPERTY ${property} ${value})
  endforeach()
  target_compile_options(${layer}_cold PRIVATE ${STRAFEOPT_COLD_CODE})
  set_property(TARGET ${layer} PROPERTY SOURCES ${hot} $<TARGET_OBJECTS:${layer}_cold>)
endfunction()

function(expose_headers target name folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

function(add_layer name folder)
  cmake_parse_arguments(LAYER "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(target strafeopt_${name})
  add_library(${target} STATIC ${sources})
  expose_headers(${target} ${name} ${folder})
  set_property(GLOBAL APPEND PROPERTY STRAFEOPT_LAYERS ${folder})
  list(TRANSFORM LAYER_USES PREPEND strafeopt_)
  target_link_libraries(${target} PUBLIC ${LAYER_USES} ${LAYER_LIBRARIES})
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add would change the last bit, and with it the route. So would GCC 12's auto-vectoriser,
  # which drops a rounding to float that is widened again at once.
  target_compile_options(${target} PUBLIC -ffp-contract=off -fno-tree-vectorize -fno-tree-slp-vectorize
                                   PRIVATE -fno-math-errno ${STRAFEOPT_WARNINGS})
endfunction()
