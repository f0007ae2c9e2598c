tickvm_test(unwind_test LINK tickvm::profiler ${CMAKE_DL_LIBS})
target_compile_definitions(unwind_test PRIVATE LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")
# A sample taken while the dynamic linker binds a function cannot be unwound: see docs/limits.md.
target_link_options(unwind_test PRIVATE LINKER:-z,now)

# Makes <name>.so. Optimized and without frame pointers, as a host's code usually is.
function(unwind_test_library name source)
  cmake_parse_arguments(arg "" "" "COMPILE;LINK" ${ARGN})
  add_library(unwind_${name} MODULE library/${source}.cc)
  set_target_properties(unwind_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF)
  target_compile_options(unwind_${name} PRIVATE -O2 -g0 -fomit-frame-pointer -fno-sanitize=all
                                                -funwind-tables ${arg_COMPILE})
  target_link_options(unwind_${name} PRIVATE -fno-sanitize=all LINKER:--build-id ${arg_LINK})
  add_dependencies(unwind_test unwind_${name})
endfunction()

unwind_test_library(workload workload)

foreach(build Old New)
  string(SHA1 id ${build})
  set(id LINKER:--build-id=0x${id})
  unwind_test_library(small${build} plugin COMPILE -DINNER=${build} -DPADDING=1 LINK ${id})
  unwind_test_library(large${build} plugin COMPILE -DINNER=${build} -DPADDING=3000000 LINK ${id})
  unwind_test_library(anonymous${build} plugin COMPILE -DINNER=${build} -DPADDING=1
                      LINK LINKER:--build-id=none)
endforeach()

unwind_test_library(shapes shapes)
unwind_test_library(shapesUnoptimized shapes COMPILE -O0 -fno-omit-frame-pointer)
set(shapes shapes shapesUnoptimized)
if(TICKVM_CPU STREQUAL x64)
  # As lld and mold link.
  unwind_test_library(shapesBarePlt shapes LINK -fuse-ld=bfd LINKER:--no-ld-generated-unwind-info)
  unwind_test_library(shapesGuarded shapes COMPILE -fcf-protection LINK -fuse-ld=bfd LINKER:-z,ibtplt)
  list(APPEND shapes shapesBarePlt shapesGuarded)
elseif(TICKVM_CPU STREQUAL arm64)
  unwind_test_library(shapesSigned shapes COMPILE -mbranch-protection=pac-ret+leaf+bti)
  unwind_test_library(shapesFramed shapes COMPILE -fno-omit-frame-pointer)
  list(APPEND shapes shapesSigned shapesFramed)
else()
  unwind_test_library(exidx exidx)
  unwind_test_library(shapesArm shapes COMPILE -marm)
  unwind_test_library(shapesArmUnoptimized shapes COMPILE -marm -O0 -fno-omit-frame-pointer)
  unwind_test_library(shapesCannotUnwind shapes COMPILE -fno-unwind-tables -fno-exceptions)
  list(APPEND shapes shapesArm shapesArmUnoptimized shapesCannotUnwind)
endif()
list(JOIN shapes "," shapes)
target_compile_definitions(unwind_test PRIVATE SHAPES="${shapes}")

tickvm_test_under_qemu(unwind_test NEEDS unwind_test)
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()
target_compile_definitions(unwind_test PRIVATE UNDER_QEMU)

function(unwind_test_again name filter environment)
  add_test(NAME ${name} COMMAND unwind_test --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ${environment} TIMEOUT 600)
  tickvm_test_under_qemu(${name} NEEDS unwind_test)
endfunction()

# qemu delivers signals between any two instructions only when it runs them one at a time.
unwind_test_again(unwind_at_any_instruction "ShapesTest.*" QEMU_SINGLESTEP=1)
if(TICKVM_CPU STREQUAL arm64)
  foreach(size 16384 65536)
    unwind_test_again(unwind_with_pages_of_${size} "*/large:Host*:Signal*" QEMU_PAGESIZE=${size})
  endforeach()
endif()
