# libtickvm.so. Its users need nothing but tickvm.h, so all else about it is private.
add_library(tickvm_c SHARED)
add_library(tickvm::c ALIAS tickvm_c)
tickvm_sources(tickvm_c .)
tickvm_warn(tickvm_c)
target_include_directories(tickvm_c
  PRIVATE ${PROJECT_SOURCE_DIR}
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(tickvm_c PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")
# Debug information would put the inlined guards, which it gives no namespace, in hosts' profiles.
target_compile_options(tickvm_c PRIVATE -g0 -ftls-model=initial-exec -fno-semantic-interposition
                       -Wno-invalid-offsetof $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
target_link_libraries(tickvm_c PRIVATE tickvm::vm)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tickvm_c PRIVATE LINKER:--version-script=${exports} LINKER:--exclude-libs,ALL
                    LINKER:--as-needed LINKER:--gc-sections)
# Before version 1, each minor version may change the structures of options.
set_target_properties(tickvm_c PROPERTIES OUTPUT_NAME tickvm EXPORT_NAME c LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib VISIBILITY_INLINES_HIDDEN ON)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(tickvm_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
