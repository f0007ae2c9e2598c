tickvm_test(allocations_test LINK tickvm::vm)
add_test(NAME heap_prof COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/command_test.cjs
                                $<TARGET_FILE:tickvm> $<TARGET_FILE:tickproc>)
set_tests_properties(heap_prof PROPERTIES TIMEOUT 600)

# JIT code often calls out for a sample here, which must change no script's behaviour.
tickvm_runnable(tickvm tickvm)
add_test(NAME scripts_sampled
         COMMAND ${PROJECT_SOURCE_DIR}/tests/scripts/run ${tickvm}
                 "--always-jit --heap-prof --heap-prof-interval=4096 --heap-prof-name=/dev/null"
                 ${PROJECT_SOURCE_DIR}/tests/scripts/jit ${PROJECT_SOURCE_DIR}/tests/scripts/objects)
set_tests_properties(scripts_sampled PROPERTIES TIMEOUT 900)
tickvm_test_under_qemu(scripts_sampled NEEDS tickvm)
