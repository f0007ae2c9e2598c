tickvm_test(c_api_test LINK tickvm::c)
