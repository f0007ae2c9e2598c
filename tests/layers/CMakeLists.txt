add_test(NAME layers COMMAND ${PROJECT_SOURCE_DIR}/scripts/check_layers)
add_test(NAME layers_checker COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checker_test)
