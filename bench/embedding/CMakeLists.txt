tickvm_executable(embedding_bench SOURCES tickvm_calls.cc LINK tickvm::vm)
