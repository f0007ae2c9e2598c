tickvm_library(parser DIRS .
  LINK tickvm::regexp absl::strings absl::flat_hash_set absl::flat_hash_map
       double-conversion::double-conversion ICU::uc ICU::data)
