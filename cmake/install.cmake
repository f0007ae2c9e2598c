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

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/tickvm)
write_basic_package_version_file(tickvm-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tickvm-targets NAMESPACE tickvm:: DESTINATION ${package_directory})
install(FILES cmake/tickvm-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/tickvm-config-version.cmake
        DESTINATION ${package_directory})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tickvm project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What cmake/dependencies.cmake looks for on behalf of a project that links the libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libabsl-dev, libasmjit-dev, libdouble-conversion-dev, libelf-dev, libgmp-dev, libicu-dev, libssl3, pkg-config, zlib1g-dev")
include(CPack)
