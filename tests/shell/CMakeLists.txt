add_test(NAME shell COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/shell_test.cjs $<TARGET_FILE:tickvm>)
set_tests_properties(shell PROPERTIES TIMEOUT 600)
