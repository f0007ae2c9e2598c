tickvm_executable(soak DIRS . LINK tickvm::vm tickvm::toy_vm)
add_test(NAME soak COMMAND soak 4)
set_tests_properties(soak PROPERTIES TIMEOUT 600)
