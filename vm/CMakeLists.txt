add_subdirectory(base)
add_subdirectory(assembler)
add_subdirectory(codegen)
add_subdirectory(interpreter)
add_subdirectory(parser)
add_subdirectory(regexp)

tickvm_library(vm
  DIRS api builtins caches code compiler heap jit modules
       objects runtime
  LINK tickvm_parser tickvm_regexp tickvm_profiler tickvm_codegen absl::flat_hash_map absl::node_hash_map absl::statusor absl::str_format absl::civil_time absl::time
       double-conversion::double-conversion ICU::i18n ICU::uc ICU::data PkgConfig::gmp)
target_compile_options(tickvm_vm PRIVATE -Wno-invalid-offsetof
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)

if(TICKVM_INTL)
  tickvm_sources(tickvm_vm intl)
  target_compile_definitions(tickvm_vm PRIVATE TICKVM_INTL)
endif()

tickvm_sources(tickvm_vm snapshot)

# The compactor counts bits for every pointer. Vm::Create() refuses a CPU that cannot.
target_compile_options(tickvm_vm PRIVATE $<$<STREQUAL:${TICKVM_CPU},x64>:-mpopcnt>)

set(static_code ${CMAKE_CURRENT_BINARY_DIR}/static_code_bytes.cc)
add_custom_command(OUTPUT ${static_code} COMMAND tickvm_generate ${static_code}
                   DEPENDS tickvm_generate COMMENT "Generating the interpreter")
target_sources(tickvm_vm PRIVATE ${static_code})
# Generated code has no landing pads and changes return addresses, so its object must not tell the
# linker that the program is fit for a CPU's control-flow protection.
set_source_files_properties(${static_code} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-fno-lto;$<IF:$<STREQUAL:${TICKVM_CPU},x64>,-fcf-protection=none,-mbranch-protection=none>")
