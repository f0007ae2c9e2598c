# What `cmake --install` and `cpack` deliver: the commands, the headers, the libraries, and a
# package for find_package(tickvm).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS tickproc)
install(TARGETS tickvm_profiler tickvm_signal tickvm_serve tickvm_platform
                tickvm_platform_signal_safe EXPORT tickvm-targets)
if(TICKVM_VM)
  install(TARGETS tickvm)
  install(TARGETS tickvm_vm tickvm_base tickvm_assembler tickvm_codegen tickvm_parser tickvm_regexp EXPORT tickvm-targets)
endif()
install(DIRECTORY include/tickvm TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES profiler/valgrind.supp DESTINATION ${CMAKE_INSTALL_DATADIR}/tickvm)

# The notices of the code that is compiled or linked in, as docs/licences.md lists it.
foreach(package libabsl-dev libasmjit-dev libboost-dev libcli11-dev libdouble-conversion-dev
                libicu-dev libprotozero-dev node-cjs-module-lexer rapidjson-dev zlib1g-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package}.txt)
  endif()
endforeach()

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/tickvm)
write_basic_package_version_file(tickvm-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tickvm-targets NAMESPACE tickvm:: DESTINATION ${package_directory})
include(cmake/abseil.cmake)
tickvm_describe_abseil(abseil_description)
configure_file(cmake/tickvm-config.cmake.in package/tickvm-config.cmake @ONLY)
install(FILES cmake/abseil.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/package/tickvm-config.cmake
              ${PROJECT_BINARY_DIR}/tickvm-config-version.cmake
        DESTINATION ${package_directory})

if(TICKVM_VM)
  install(TARGETS tickvm_c EXPORT tickvm-c-targets)
  install(EXPORT tickvm-c-targets NAMESPACE tickvm:: DESTINATION ${package_directory})
  file(RELATIVE_PATH prefix_from_pc_file /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  string(REGEX REPLACE "/$" "" prefix_from_pc_file ${prefix_from_pc_file})
  configure_file(c_api/tickvm.pc.in package/tickvm.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/tickvm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tickvm project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# What cmake/dependencies.cmake looks for on behalf of a project that links the libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libabsl-dev, libasmjit-dev, libdouble-conversion-dev, libdw-dev, libelf-dev, libgmp-dev, libicu-dev, libssl3, pkg-config, zlib1g-dev")
include(CPack)
