add_test(NAME differential_fuzz
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/differential.cjs $<TARGET_FILE:tickvm> --count=500)
set_tests_properties(differential_fuzz PROPERTIES TIMEOUT 900)
