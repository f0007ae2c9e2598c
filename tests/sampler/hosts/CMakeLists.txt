tickvm_test(hosts_test LINK tickvm::toy_vm tickvm::log)
