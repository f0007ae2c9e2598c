cmake_minimum_required(VERSION 3.25)
project(tickvm VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A small JavaScript engine built around a sampling CPU profiler")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG" CACHE STRING "" FORCE)
endif()
option(TICKVM_TESTS "Build the tests, samples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TICKVM_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

set(parts platform profiler vm)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/static_dependencies.cmake)
  list(APPEND parts log tools)
endif()
if(TICKVM_TESTS)
  enable_testing()
  list(APPEND parts tests samples bench)
endif()
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
else()
  # A project that embeds tickvm builds only the libraries that it links.
  set_target_properties(tickvm_vm tickvm_base tickvm_parser tickvm_regexp tickvm_serve
                        PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
