tickvm_test(allocations_test LINK tickvm::vm)
add_test(NAME heap_prof COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/command_test.cjs
                                $<TARGET_FILE:tickvm> $<TARGET_FILE:tickproc>)
set_tests_properties(heap_prof PROPERTIES TIMEOUT 600)
