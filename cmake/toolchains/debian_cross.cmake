# Cross-compiles with Debian's compiler for `triplet`, against the libraries that
# scripts/make_sysroot has unpacked for `debian_arch`. What is built runs under qemu.

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_CXX_COMPILER ${triplet}-g++)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
set(CMAKE_SYSROOT ${root}build-${debian_arch}/sysroot)
set(CMAKE_CROSSCOMPILING_EMULATOR ${root}scripts/run-${debian_arch})

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/${triplet}/pkgconfig)

# Libraries that are only headers, such as Boost's and RapidJSON, come from the host. -Wno-psabi
# drops g++'s notes about how versions before 7 and 10 passed arguments.
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include -Wno-psabi")
