pkg_check_modules(libunwind REQUIRED IMPORTED_TARGET libunwind)

# Optimized and without frame pointers, as a host's code usually is.
add_library(sampler_plugin SHARED library/plugin.cc)
target_compile_options(sampler_plugin PRIVATE -O2 -fomit-frame-pointer -fno-sanitize=all)
add_library(bare_plt SHARED library/bare_plt.cc)
target_link_options(bare_plt PRIVATE -fuse-ld=bfd LINKER:--no-ld-generated-unwind-info)
set_target_properties(sampler_plugin bare_plt PROPERTIES UNITY_BUILD OFF)

tickvm_library(toy_vm DIRS support LINK tickvm::profiler)

tickvm_test(sampler_test LINK tickvm::toy_vm tickvm::log PkgConfig::libunwind)
# A sample taken while the dynamic linker binds a function cannot be unwound: see docs/limits.md.
set_tests_properties(sampler_test PROPERTIES ENVIRONMENT LD_BIND_NOW=1)
add_dependencies(sampler_test sampler_plugin bare_plt)
target_compile_definitions(sampler_test PRIVATE PLUGIN="$<TARGET_FILE:sampler_plugin>"
                                                BARE_PLT="$<TARGET_FILE:bare_plt>")

add_subdirectory(hosts)
tickvm_executable(task_clock_probe DIRS probe LINK tickvm::toy_vm)

tickvm_executable(sampler_stress DIRS stress LINK tickvm::toy_vm)
add_test(NAME sampler_stress COMMAND sampler_stress)

add_test(NAME signal_library_symbols
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols $<TARGET_FILE:tickvm_signal>
                 $<TARGET_FILE:tickvm_platform_signal_safe>)
