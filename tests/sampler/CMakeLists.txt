pkg_check_modules(libunwind REQUIRED IMPORTED_TARGET libunwind)

# Optimized and without frame pointers, as a host's code usually is.
add_library(sampler_plugin SHARED library/plugin.cc)
target_compile_options(sampler_plugin PRIVATE -O2 -fomit-frame-pointer -fno-sanitize=all)

tickvm_library(toy_vm DIRS support LINK tickvm::profiler)

tickvm_test(sampler_test LINK tickvm::toy_vm tickvm::log PkgConfig::libunwind)
add_dependencies(sampler_test sampler_plugin)
target_compile_definitions(sampler_test PRIVATE PLUGIN="$<TARGET_FILE:sampler_plugin>")

tickvm_executable(sampler_stress DIRS stress LINK tickvm::toy_vm)
add_test(NAME sampler_stress COMMAND sampler_stress)

add_test(NAME signal_library_symbols
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols $<TARGET_FILE:tickvm_signal>)
