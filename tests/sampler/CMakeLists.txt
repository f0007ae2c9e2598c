tickvm_library(toy_vm DIRS support LINK tickvm::profiler)

tickvm_test(sampler_test LINK tickvm::toy_vm tickvm::log)
# A sample taken while the dynamic linker binds a function cannot be unwound: see docs/limits.md.
set_tests_properties(sampler_test PROPERTIES ENVIRONMENT LD_BIND_NOW=1)

add_subdirectory(hosts)
tickvm_executable(task_clock_probe DIRS probe LINK tickvm::toy_vm)

tickvm_executable(sampler_stress DIRS stress LINK tickvm::toy_vm)
add_test(NAME sampler_stress COMMAND sampler_stress)
# Under a sanitizer its processing thread needs a core to itself, or falls ever further behind.
set_tests_properties(sampler_stress PROPERTIES RUN_SERIAL ON)

add_test(NAME signal_library_symbols
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols $<TARGET_FILE:tickvm_signal>
                 $<TARGET_FILE:tickvm_platform_signal_safe>)

# A thread that wakes thousands of times a second keeps other tests' threads off the CPU at the
# kernel's tick, which is when the CPU timer looks at them.
set_tests_properties(sampler_test sampler_stress PROPERTIES RESOURCE_LOCK kernel_tick)
