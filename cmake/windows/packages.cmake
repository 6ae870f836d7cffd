# Answers find_package for a cross-build. Debian has no MinGW builds of these libraries, but their headers are
# enough. They are linked into a folder of their own, since /usr/include also holds Linux's C library.

set(STRAFEOPT_HOST_HEADERS /usr/include CACHE PATH "Where the libraries' headers are installed")

function(provide_headers target folder)
  cmake_path(GET folder FILENAME name)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/headers)
  file(CREATE_LINK ${STRAFEOPT_HOST_HEADERS}/${folder} ${CMAKE_BINARY_DIR}/headers/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${CMAKE_BINARY_DIR}/headers)
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>")
endfunction()

macro(provide_package method package)
  set(${package}_FOUND TRUE)
  if("${package}" STREQUAL "Boost")
    provide_headers(Boost::headers boost)
  elseif("${package}" STREQUAL "CLI11")
    provide_headers(CLI11::CLI11 CLI)
  elseif("${package}" STREQUAL "Eigen3")
    provide_headers(Eigen3::Eigen eigen3/Eigen)
  elseif("${package}" STREQUAL "fmt")
    provide_headers(fmt::fmt fmt -DFMT_HEADER_ONLY)
  elseif("${package}" STREQUAL "hwy")
    # MinGW cannot align its stack for AVX, so the assembler makes every vector move an unaligned one.
    provide_headers(hwy::hwy hwy "-DHWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)" -Wa,-muse-unaligned-vector-move)
  elseif("${package}" STREQUAL "nlohmann_json")
    provide_headers(nlohmann_json::nlohmann_json nlohmann)
  elseif("${package}" STREQUAL "OpenMP")
    # CMake's own search would pick the DLL.
    add_library(OpenMP::OpenMP_CXX INTERFACE IMPORTED GLOBAL)
    target_compile_options(OpenMP::OpenMP_CXX INTERFACE -fopenmp)
    target_link_options(OpenMP::OpenMP_CXX INTERFACE -fopenmp)
  elseif("${package}" STREQUAL "SQLite3")
    # Its header is not enough, so this build refuses a .hltasproj.
    add_library(SQLite::SQLite3 INTERFACE IMPORTED GLOBAL)
    target_compile_definitions(SQLite::SQLite3 INTERFACE STRAFEOPT_NO_SQLITE)
  elseif("${package}" STREQUAL "tomlplusplus")
    provide_headers(tomlplusplus::tomlplusplus toml++)
  else()
    unset(${package}_FOUND)
  endif()
endmacro()

cmake_language(SET_DEPENDENCY_PROVIDER provide_package SUPPORTED_METHODS FIND_PACKAGE)
