tickvm_test(profiles_test LINK tickvm::vm tickvm::toy_vm)
tickvm_sources(profiles_test ${TICKVM_CPU})
target_compile_definitions(profiles_test PRIVATE SOURCE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(profiles_test PRIVATE -Wno-invalid-offsetof)
# The stepper runs at every instruction, so unlike other tests it is worth optimizing.
set_source_files_properties(stepper.cc ${TICKVM_CPU}/single_stepping.cc PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
set_tests_properties(profiles_test PROPERTIES TIMEOUT 1200)

tickvm_runnable(tickvm tickvm)
tickvm_runnable(tickproc tickproc)
set(cases node ${CMAKE_CURRENT_SOURCE_DIR}/cases.cjs ${tickvm} ${tickproc})
add_test(NAME profile_cases COMMAND ${cases})
add_test(NAME profile_faults COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/faults.cjs ${tickvm})
set_tests_properties(profile_cases profile_faults PROPERTIES TIMEOUT 600)
set_tests_properties(profile_cases profile_faults PROPERTIES RESOURCE_LOCK kernel_tick)

if(CMAKE_CROSSCOMPILING)
  # Emulation is slow, so these take the default mode, which has both tiers and the moves between.
  # The tests left out need what qemu lacks: a vDSO's clock, a blocked thread's registers in /proc,
  # and threads in a forked child.
  add_test(NAME profiles_test_in_default_mode COMMAND profiles_test
           --gtest_filter=*/0:*Inlined*:-*ShowsHostFrames*:*TheWallClock*:*AForkedChild*)
  tickvm_test_under_qemu(profiles_test_in_default_mode NEEDS profiles_test)
  tickvm_runnable(unused task_clock_probe)
  foreach(page_size 4096 16384 65536)
    add_test(NAME profile_cases_${page_size} COMMAND ${cases} --emulated)
    set_tests_properties(profile_cases_${page_size} PROPERTIES ENVIRONMENT QEMU_PAGESIZE=${page_size})
    tickvm_test_under_qemu(profile_cases_${page_size} NEEDS tickvm tickproc task_clock_probe)
  endforeach()
endif()
