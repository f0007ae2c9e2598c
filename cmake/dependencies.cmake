find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libelf)

# Only the VM needs these, and there is none on 32-bit CPUs.
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  find_package(asmjit REQUIRED)
  find_package(double-conversion REQUIRED)
  find_package(ICU REQUIRED COMPONENTS i18n uc data)
  pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)
endif()
