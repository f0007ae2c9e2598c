tickvm_test(heap_test LINK tickvm_vm)
