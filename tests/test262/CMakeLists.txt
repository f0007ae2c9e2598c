# Not a test of its own: it needs a checkout of test262.
tickvm_executable(test262 DIRS . LINK tickvm::vm absl::strings)
target_compile_definitions(test262 PRIVATE SCOPE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/scope.txt")
target_compile_options(test262 PRIVATE -O0 -Wno-invalid-offsetof
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
