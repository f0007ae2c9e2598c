pkg_check_modules(libunwind REQUIRED IMPORTED_TARGET libunwind)
tickvm_executable(profiler_bench SOURCES measures.cc LINK tickvm::vm PkgConfig::libunwind)
set_target_properties(profiler_bench PROPERTIES EXCLUDE_FROM_ALL ON)
tickvm_executable(always_on_bench SOURCES always_on.cc LINK tickvm::profiler)
