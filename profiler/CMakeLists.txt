# All that a signal handler can reach. A test holds its undefined symbols to a short list.
tickvm_library(signal DIRS signal LINK tickvm_platform_signal_safe)
# The walker reads other frames' slots on purpose, which sanitizers would report. Unoptimized, it
# would share inline functions with code that is instrumented.
target_compile_options(tickvm_signal PRIVATE -O2 -fno-sanitize=all -fno-exceptions)

tickvm_library(profiler DIRS text stream recorder model io source_maps readers writers page export symbols unwind unwind/${TICKVM_CPU}
                             events sampler session processor api
  LINK tickvm_platform tickvm_signal PkgConfig::elfutils ZLIB::ZLIB Threads::Threads absl::btree
       absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::node_hash_map absl::statusor absl::str_format absl::strings absl::time)
include(page/embed.cmake)
# The unwinder finds a function's rules through an index that static programs otherwise lack. On
# 32-bit ARM, functions that cannot throw have no rules unless those are asked for.
target_link_options(tickvm_profiler INTERFACE LINKER:--eh-frame-hdr)
if(TICKVM_CPU STREQUAL arm32)
  target_compile_options(tickvm_profiler PUBLIC -funwind-tables)
endif()

# Apart, so that programs that serve nothing do not carry an HTTP server.
tickvm_library(serve DIRS serve LINK tickvm_profiler)
target_compile_definitions(tickvm_serve PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")
