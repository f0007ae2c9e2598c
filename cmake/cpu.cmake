# Sets TICKVM_CPU to x64, arm64 or arm32, which name the folders that hold each CPU's code.

# The pointer's size counts too, because a 64-bit ARM kernel may run a 32-bit system.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(TICKVM_CPU x64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(TICKVM_CPU arm64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
  set(TICKVM_CPU arm32)
else()
  message(FATAL_ERROR "tickvm runs on x86-64 and arm64, and its profiler also on 32-bit ARM. The "
                      "target is ${CMAKE_SYSTEM_PROCESSOR} with ${CMAKE_SIZEOF_VOID_P}-byte pointers.")
endif()

if(TICKVM_CPU STREQUAL arm32)
  if(TICKVM_VM)
    message(FATAL_ERROR "The VM needs a 64-bit CPU, and the target is 32-bit ARM. To build the "
                        "profiler library and tickproc alone, configure with -DTICKVM_VM=OFF.")
  endif()
  # Logs may pass 2 GB, and inode numbers 32 bits.
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
