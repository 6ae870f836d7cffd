# What `cmake --install` and CPack deliver.

if(WIN32)
  # The program alone is delivered there; see scripts/windows.
  enable_language(RC)
  target_sources(strafeopt PRIVATE cmake/windows/strafeopt.rc cmake/windows/runtime.cpp
                                   cmake/windows/vector_targets.cpp)
  set_source_files_properties(cmake/windows/runtime.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_options(strafeopt PRIVATE LINKER:--wrap=__cxa_thread_atexit,--wrap=mbrtowc,--wrap=sin,--wrap=cos,--wrap=sincos)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS strafeopt)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/strafeopt)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)

function(install_printed option file destination)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:strafeopt>\" ${option}
                                OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${destination})
endfunction()
install_printed(--print-man-page strafeopt.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(--print-completion strafeopt.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

get_property(layers GLOBAL PROPERTY STRAFEOPT_LAYERS)
foreach(folder IN LISTS layers)
  cmake_path(GET folder FILENAME name)
  set_target_properties(strafeopt_${name} PROPERTIES EXPORT_NAME layer_${name})
  install(TARGETS strafeopt_${name} EXPORT strafeopt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/strafeopt)
endforeach()

set_target_properties(strafeopt_api PROPERTIES EXPORT_NAME strafeopt)
install(TARGETS strafeopt_api EXPORT strafeopt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/install-headers.cmake.in install-headers.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/install-headers.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/strafeopt)
install(EXPORT strafeopt NAMESPACE strafeopt:: FILE strafeopt-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/strafeopt-config.cmake.in strafeopt-config.cmake @ONLY)
write_basic_package_version_file(strafeopt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/strafeopt-config.cmake ${PROJECT_BINARY_DIR}/strafeopt-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The strafeopt project")
set(CPACK_PACKAGE_VENDOR strafeopt)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds the fastest inputs through a Half-Life map, frame-exact")
set(CPACK_PACKAGE_DESCRIPTION "An optimiser for tool-assisted speedruns, which writes scripts for Bunnymod XT.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost-math-dev, libbox2d-dev, libeigen3-dev, libfmt-dev, libhwy-dev, libsqlite3-dev, libssl-dev, libtomlplusplus-dev, nlohmann-json3-dev")
include(CPack)
