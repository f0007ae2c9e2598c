tickvm_test(snapshots_test LINK tickvm::vm tickvm::log)

add_test(NAME snapshot_commands
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.cjs $<TARGET_FILE:tickvm>
                 $<TARGET_FILE:tickproc>)
set_tests_properties(snapshot_commands PROPERTIES TIMEOUT 600)
