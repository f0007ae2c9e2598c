tickvm_library(regexp DIRS . LINK asmjit::asmjit absl::inlined_vector absl::statusor ICU::uc ICU::data)
