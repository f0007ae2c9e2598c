tickvm_test(regexp_test LINK tickvm_regexp)
