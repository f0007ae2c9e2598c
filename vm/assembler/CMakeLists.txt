tickvm_library(assembler DIRS . ${TICKVM_CPU} LINK tickvm::base tickvm::platform asmjit::asmjit)
