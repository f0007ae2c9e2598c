tickvm_library(log DIRS . report views snapshot
               LINK tickvm::profiler ZLIB::ZLIB absl::flat_hash_map absl::statusor absl::strings
                    absl::str_format)
