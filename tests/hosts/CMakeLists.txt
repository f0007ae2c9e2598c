tickvm_test(host_features_test LINK tickvm::toy_vm ${CMAKE_DL_LIBS})
target_compile_definitions(host_features_test PRIVATE LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")
# A sample taken while the dynamic linker binds a function cannot be unwound: see docs/limits.md.
target_link_options(host_features_test PRIVATE LINKER:-z,now)

# Makes <name>.so. With SPLIT, its symbols and DWARF are compressed into <name>.debug.
function(inlined_library name)
  cmake_parse_arguments(arg "SPLIT" "BUILD_ID" "COMPILE" ${ARGN})
  add_library(inlined_${name} MODULE library/inlined.cc)
  set_target_properties(inlined_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF)
  target_compile_options(inlined_${name} PRIVATE -O2 -g -fno-sanitize=all ${arg_COMPILE})
  target_link_options(inlined_${name} PRIVATE -fno-sanitize=all LINKER:--build-id=${arg_BUILD_ID})
  if(arg_SPLIT)
    add_custom_command(TARGET inlined_${name} POST_BUILD
      COMMAND ${CMAKE_OBJCOPY} --only-keep-debug --compress-debug-sections ${name}.so ${name}.debug
      COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=${name}.debug ${name}.so)
  endif()
  add_dependencies(host_features_test inlined_${name})
endfunction()

inlined_library(dwarf4 BUILD_ID sha1 COMPILE -gdwarf-4)
inlined_library(dwarf5 BUILD_ID sha1 COMPILE -gdwarf-5)
inlined_library(relative BUILD_ID sha1
  COMPILE -fdebug-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/library=./unit -fdebug-prefix-map=${CMAKE_BINARY_DIR}=./unit)
inlined_library(linked BUILD_ID sha1 SPLIT)
inlined_library(linkedWithoutId BUILD_ID none SPLIT)
