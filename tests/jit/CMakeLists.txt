tickvm_test(jit_test LINK tickvm::vm)
target_compile_options(jit_test PRIVATE -Wno-invalid-offsetof)
tickvm_test_under_qemu(jit_test NEEDS jit_test)
