# Apart from the rest, because the program that generates the interpreter links it too.
tickvm_library(codegen DIRS . LINK tickvm::assembler)
target_compile_options(tickvm_codegen PRIVATE -Wno-invalid-offsetof)
