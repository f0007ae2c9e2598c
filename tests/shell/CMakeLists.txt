add_test(NAME shell COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/shell_test.cjs $<TARGET_FILE:tickvm>)
set_tests_properties(shell PROPERTIES TIMEOUT 600)
add_test(NAME same_as_node
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/same_as_node.cjs $<TARGET_FILE:tickvm>)
