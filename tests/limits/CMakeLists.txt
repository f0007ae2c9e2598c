# A sanitizer's shadow memory cannot be mapped under a cap on the address space.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME limits COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.cjs $<TARGET_FILE:tickvm>)
  set_tests_properties(limits PROPERTIES TIMEOUT 900)

  # Not among the script tests, because it takes minutes under a sanitizer or an emulator.
  add_test(NAME deleted_keys COMMAND ${PROJECT_SOURCE_DIR}/tests/scripts/run $<TARGET_FILE:tickvm>
           default --no-jit ${CMAKE_CURRENT_SOURCE_DIR}/deleted_keys.js)
endif()
