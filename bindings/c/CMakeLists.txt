# Builds the library with Cargo, and installs it with its header, a pkg-config file and a CMake package.
cmake_minimum_required(VERSION 3.21)
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../Cargo.toml" version REGEX "^version")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(prall VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(CARGO cargo REQUIRED)
set(PRALL_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
option(PRALL_OPTIMISE "Optimise the engine, whatever the build type" ON)

if(PRALL_OPTIMISE)
  set(built "${PRALL_TARGET_DIR}/release")
else()
  set(built "${PRALL_TARGET_DIR}/debug")
endif()
add_custom_target(prall_cargo ALL
  COMMAND "${CARGO}" build --locked --package prall-c --target-dir "${PRALL_TARGET_DIR}"
          --profile "$<IF:$<BOOL:${PRALL_OPTIMISE}>,release,dev>"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL)

set(static "${CMAKE_STATIC_LIBRARY_PREFIX}prall${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${CMAKE_SHARED_LIBRARY_PREFIX}prall${CMAKE_SHARED_LIBRARY_SUFFIX}")
install(FILES "${built}/${static}" "${built}/${shared}" TYPE LIB)
# The system's libraries that Rust's own needs.
if(MSVC)
  install(FILES "${built}/prall.dll.lib" TYPE LIB)
  set(system_libraries ntdll userenv ws2_32 dbghelp)
else()
  set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()
install(FILES include/prall.h TYPE INCLUDE)
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT TYPE DOC)

# Both find their files from where they lie, so an installed copy can be moved.
configure_package_config_file(cmake/prall-config.cmake.in prall-config.cmake
  INSTALL_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/prall"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(prall-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/prall-config.cmake" "${PROJECT_BINARY_DIR}/prall-config-version.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/prall")

file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/prall.pc.in prall.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/prall.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
