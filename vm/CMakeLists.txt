add_subdirectory(base)
add_subdirectory(parser)
add_subdirectory(regexp)

tickvm_library(vm
  DIRS api builtins caches code codegen codegen/x64 compiler heap interpreter jit modules
       objects runtime
  LINK tickvm_parser tickvm_regexp tickvm_profiler asmjit::asmjit absl::flat_hash_map absl::statusor absl::str_format absl::civil_time absl::time
       double-conversion::double-conversion ICU::i18n ICU::uc ICU::data PkgConfig::gmp)
target_compile_options(tickvm_vm PRIVATE -mpopcnt -Wno-invalid-offsetof
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)

if(TICKVM_INTL)
  tickvm_sources(tickvm_vm intl)
  target_compile_definitions(tickvm_vm PRIVATE TICKVM_INTL)
endif()
