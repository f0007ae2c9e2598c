tickvm_test(hosts_test LINK tickvm::toy_vm tickvm::log)
set_tests_properties(hosts_test PROPERTIES RESOURCE_LOCK kernel_tick)
