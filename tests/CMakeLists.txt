find_package(GTest REQUIRED)

# tickvm_test_under_qemu(<test>... NEEDS <target>...) adds tests to `make test-arm64` and
# `make test-armhf`, which build only the targets that those need.
add_custom_target(qemu_tests)
function(tickvm_test_under_qemu)
  cmake_parse_arguments(arg "" "" "NEEDS" ${ARGN})
  add_dependencies(qemu_tests ${arg_NEEDS})
  set_property(TEST ${arg_UNPARSED_ARGUMENTS} APPEND PROPERTY LABELS qemu)
endfunction()

# Sets `variable` to a path that runs the program of `target`: in a cross build, a script that starts
# it under qemu. For tests that are handed a command.
function(tickvm_runnable variable target)
  if(NOT CMAKE_CROSSCOMPILING)
    set(${variable} $<TARGET_FILE:${target}> PARENT_SCOPE)
    return()
  endif()
  set(script ${PROJECT_BINARY_DIR}/emulated/${target})
  file(WRITE ${script}
       "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}' \"$@\"\n")
  file(CHMOD ${script} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${variable} ${script} PARENT_SCOPE)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT TICKVM_VM)
  list(FILTER suites INCLUDE REGEX "/(export|tickproc|unwind)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
