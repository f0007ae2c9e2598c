# Helpers that give every target the same warnings and include paths.

# Adds the .cc files of each directory (relative to the caller, not recursive) to `target`.
function(tickvm_sources target)
  foreach(directory IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/*.cc)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

function(tickvm_warn target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  if(TICKVM_WERROR)
    # g++ 12 gives these falsely for std::string, as inlining, and so the unity batches, happen to fall.
    set(unsteady -Wno-error=array-bounds -Wno-error=restrict -Wno-error=stringop-overflow
                 -Wno-error=stringop-overread)
    target_compile_options(${target} PRIVATE -Werror "$<$<CXX_COMPILER_ID:GNU>:${unsteady}>")
  endif()
  if(CMAKE_UNITY_BUILD)
    # Here every source is included, so g++ takes its file-local types for a header's.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  # g++ 12 reports the unused storage of every std::optional and InlinedVector that it inlines.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

function(tickvm_configure target)
  target_include_directories(${target}
    PRIVATE ${PROJECT_SOURCE_DIR}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  tickvm_warn(${target})
endfunction()

# tickvm_library(<name> DIRS <dir>... [LINK <library>...]) makes tickvm_<name>, or tickvm::<name>.
function(tickvm_library name)
  cmake_parse_arguments(arg "" "" "DIRS;LINK" ${ARGN})
  add_library(tickvm_${name} STATIC)
  add_library(tickvm::${name} ALIAS tickvm_${name})
  # It may go into a plugin, beside others that hold a copy of their own. Hidden names keep the
  # copies apart, and keep calls direct. Signal handlers read thread-local variables, which in any
  # other model may be allocated on first use.
  set_target_properties(tickvm_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(tickvm_${name} PRIVATE -ftls-model=initial-exec)
  tickvm_sources(tickvm_${name} ${arg_DIRS})
  tickvm_configure(tickvm_${name})
  target_link_libraries(tickvm_${name} PUBLIC ${arg_LINK})
endfunction()

# tickvm_executable(<name> [DIRS <dir>...] [SOURCES <file>...] [LINK <library>...])
function(tickvm_executable name)
  cmake_parse_arguments(arg "" "" "DIRS;SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  tickvm_sources(${name} ${arg_DIRS})
  tickvm_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
endfunction()

# tickvm_test(<name> [LINK <library>...]) makes one GoogleTest program of the caller's directory.
function(tickvm_test name)
  tickvm_executable(${name} DIRS . ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main)
  # Optimizing test bodies would triple the build's length and check nothing more.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
