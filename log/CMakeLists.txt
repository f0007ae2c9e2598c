tickvm_library(log DIRS . report
               LINK tickvm::profiler ZLIB::ZLIB absl::flat_hash_map absl::statusor absl::strings
                    absl::str_format)
