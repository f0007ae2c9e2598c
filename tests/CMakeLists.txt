find_package(GTest REQUIRED)

# tickvm_test_under_qemu(<test>... NEEDS <target>...) adds tests to `make test-arm64` and
# `make test-armhf`, which build only the targets that those need.
add_custom_target(qemu_tests)
function(tickvm_test_under_qemu)
  cmake_parse_arguments(arg "" "" "NEEDS" ${ARGN})
  add_dependencies(qemu_tests ${arg_NEEDS})
  set_property(TEST ${arg_UNPARSED_ARGUMENTS} APPEND PROPERTY LABELS qemu)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT TICKVM_VM)
  list(FILTER suites INCLUDE REGEX "/(export|tickproc|unwind)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
