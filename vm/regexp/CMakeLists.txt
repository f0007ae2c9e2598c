tickvm_library(regexp DIRS . LINK tickvm_platform tickvm::base tickvm::assembler absl::flat_hash_map absl::inlined_vector absl::statusor ICU::uc ICU::data)
