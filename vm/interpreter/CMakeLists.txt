# The library holds what this program generates, and none of this folder's own code. A cross build
# runs it under CMAKE_CROSSCOMPILING_EMULATOR.
tickvm_executable(tickvm_generate DIRS . LINK tickvm::codegen)
target_compile_options(tickvm_generate PRIVATE -Wno-invalid-offsetof)
set_target_properties(tickvm_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
