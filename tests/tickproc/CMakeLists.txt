add_library(tickproc_sample_library SHARED library/sample_library.cc)
target_link_options(tickproc_sample_library PRIVATE LINKER:--build-id)

tickvm_test(tickproc_test LINK tickvm::tickproc)
add_dependencies(tickproc_test tickproc_sample_library)
target_compile_definitions(tickproc_test PRIVATE
  DATA_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/data"
  SAMPLE_LIBRARY="$<TARGET_FILE:tickproc_sample_library>")

tickvm_test_under_qemu(tickproc_test NEEDS tickproc_test)
if(NOT TICKVM_VM)
  return()
endif()

add_test(NAME tickproc_matches_node
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/compare_with_node.cjs $<TARGET_FILE:tickproc>
                 $<TARGET_FILE:tickvm>)
set_tests_properties(tickproc_matches_node PROPERTIES TIMEOUT 900)
