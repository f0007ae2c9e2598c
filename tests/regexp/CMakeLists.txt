tickvm_test(regexp_test LINK tickvm_regexp)
tickvm_test_under_qemu(regexp_test NEEDS regexp_test)
