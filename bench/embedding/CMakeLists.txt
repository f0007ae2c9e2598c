tickvm_executable(embedding_bench SOURCES tickvm_calls.cc LINK tickvm::vm)
tickvm_executable(idle_memory_bench SOURCES idle_memory.cc LINK tickvm::vm)
