cmake_minimum_required(VERSION 3.25)
project(strafeopt VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(STRAFEOPT_TESTS "Build the tests" OFF)
option(STRAFEOPT_BENCH "Build the benchmarks" OFF)
option(STRAFEOPT_TOPDOWN "Build the top-down model, which needs Box2D" ON)
option(STRAFEOPT_PYTHON "Build the Python module" OFF)
option(STRAFEOPT_FUZZ "Build the fuzzers; use the preset of that name" OFF)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
find_package(tomlplusplus REQUIRED)
if(WIN32)
  set(hash_library bcrypt)
else()
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  set(hash_library OpenSSL::Crypto)
endif()

include(cmake/layers.cmake)
if(STRAFEOPT_PYTHON)
  # The module links the same libraries as the program. The option keeps their functions inlined.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-fno-semantic-interposition)
endif()

add_layer(core src/core LIBRARIES fmt::fmt Boost::headers ${hash_library})
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Or else fmt/core.h no longer declares fmt::format.
  target_compile_definitions(strafeopt_core PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
# On Windows they include windows.h, whose macros must not reach other files.
set_source_files_properties(src/core/sha256.cpp src/engine/batch/folder_lock.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_layer(numeric solvers/numeric USES core LIBRARIES Eigen3::Eigen Boost::headers)
add_layer(frame solvers/frame USES numeric)
add_layer(search solvers/search USES core LIBRARIES OpenMP::OpenMP_CXX)

add_layer(goldsrc src/goldsrc USES frame search LIBRARIES hwy::hwy)
# Highway includes these files in themselves, once for each instruction set.
set_source_files_properties(src/goldsrc/lanes/batch_kernel.cpp src/goldsrc/search/routing/way_cost_kernel.cpp
  src/goldsrc/search/explore/maneuver_kernel.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  # With the other checks, Clang takes many minutes over the inlined vector code. Its memory accesses stay checked.
  COMPILE_OPTIONS "$<$<CONFIG:Sanitize>:-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope>")

add_layer(hltas src/hltas USES goldsrc)

add_layer(stance src/stance USES core)
set(models hltas stance)
if(STRAFEOPT_TOPDOWN)
  find_package(box2d REQUIRED)
  add_layer(topdown src/topdown USES core LIBRARIES box2d::box2d)
  list(APPEND models topdown)
else()
  set_source_files_properties(src/formats/topdown.cpp src/engine/topdown/problem.cpp PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties(src/engine/problem.cpp PROPERTIES COMPILE_DEFINITIONS STRAFEOPT_NO_TOPDOWN)
endif()

add_layer(formats src/formats USES ${models} LIBRARIES tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
target_link_libraries(strafeopt_formats PRIVATE SQLite::SQLite3)
add_layer(report src/report USES core LIBRARIES nlohmann_json::nlohmann_json)
include(cmake/embed.cmake)
add_layer(engine src/engine USES formats report search)
if(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Threads)$")
  # Optimising doubles the time that Clang takes over instrumented code.
  set(cold_files batch/.* checkpoint_file compare input_file script_output trace_check review/review
                 goldsrc/builds goldsrc/diagnosis goldsrc/footage goldsrc/problem goldsrc/run_details goldsrc/splice/.*
                 goldsrc/verify.* goldsrc/world_view)
  list(JOIN cold_files "|" cold_files)
  split_off_cold_code(engine "/src/engine/(${cold_files})\\.cpp$")
endif()

# The public API.
add_library(strafeopt_api INTERFACE)
add_library(strafeopt::strafeopt ALIAS strafeopt_api)
target_include_directories(strafeopt_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(strafeopt_api INTERFACE strafeopt_engine)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(strafeopt ${cli_sources})
expose_headers(strafeopt cli src/cli)
target_link_libraries(strafeopt PRIVATE strafeopt_engine CLI11::CLI11)
link_hot_code_first(strafeopt)
target_compile_options(strafeopt PRIVATE ${STRAFEOPT_WARNINGS} ${STRAFEOPT_COLD_CODE})
target_compile_definitions(strafeopt_core PUBLIC STRAFEOPT_VERSION="${PROJECT_VERSION}")
target_compile_options(strafeopt_formats PRIVATE ${STRAFEOPT_COLD_CODE})
target_compile_options(strafeopt_report PRIVATE ${STRAFEOPT_COLD_CODE})
# The searches under the thread sanitiser spend next to no time in these.
foreach(layer numeric hltas stance)
  target_compile_options(strafeopt_${layer} PRIVATE $<$<CONFIG:Threads>:-O0>)
endforeach()

include(cmake/install.cmake)

if(STRAFEOPT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STRAFEOPT_PYTHON)
  add_subdirectory(python)
endif()
if(STRAFEOPT_BENCH)
  add_subdirectory(bench)
endif()
if(STRAFEOPT_FUZZ)
  add_subdirectory(fuzz)
endif()
