tickvm_test(api_test LINK tickvm::vm)
