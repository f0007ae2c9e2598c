tickvm_test(export_test LINK tickvm::profiler)
