tickvm_test(profiles_test LINK tickvm::vm tickvm::toy_vm)
tickvm_sources(profiles_test ${TICKVM_CPU})
target_compile_definitions(profiles_test PRIVATE SOURCE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(profiles_test PRIVATE -Wno-invalid-offsetof)
set_tests_properties(profiles_test PROPERTIES TIMEOUT 1200)

add_test(NAME profile_cases
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/cases.cjs $<TARGET_FILE:tickvm> $<TARGET_FILE:tickproc>)
add_test(NAME profile_faults
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/faults.cjs $<TARGET_FILE:tickvm>)
set_tests_properties(profile_cases profile_faults PROPERTIES TIMEOUT 600)
set_tests_properties(profile_cases profile_faults PROPERTIES RESOURCE_LOCK kernel_tick)
