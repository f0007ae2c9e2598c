tickvm_library(regexp DIRS . LINK tickvm_platform tickvm::base asmjit::asmjit absl::inlined_vector absl::statusor ICU::uc ICU::data)
