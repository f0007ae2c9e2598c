# A project of its own: copy this directory anywhere. It needs liblua5.4-dev, and uses an installed
# tickvm or, with -DTICKVM_GIT_URL=..., fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(tickvm_lua_sample LANGUAGES CXX)

if(TARGET tickvm::profiler)
  # This is part of a build that has it already.
elseif(TICKVM_GIT_URL)
  include(FetchContent)
  set(TICKVM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  FetchContent_Declare(tickvm GIT_REPOSITORY ${TICKVM_GIT_URL} GIT_TAG ${TICKVM_GIT_TAG})
  FetchContent_MakeAvailable(tickvm)
else()
  find_package(tickvm REQUIRED)
endif()

# The archive, because the linker cannot wrap the calls inside a shared library.
find_library(LUA_ARCHIVE liblua5.4.a REQUIRED)
find_path(LUA_HEADERS lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)

add_library(lua_profiling OBJECT lua_profiling.cc)
target_include_directories(lua_profiling PUBLIC . ${LUA_HEADERS})
target_link_libraries(lua_profiling PUBLIC tickvm::profiler ${LUA_ARCHIVE} ${CMAKE_DL_LIBS})
target_link_options(lua_profiling INTERFACE LINKER:--wrap=lua_error,--wrap=lua_resume)

foreach(program profile_lua known_shares)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE lua_profiling)
endforeach()

enable_testing()
add_test(NAME sample_lua COMMAND known_shares ${CMAKE_CURRENT_SOURCE_DIR}/known_shares.lua)
set_tests_properties(sample_lua PROPERTIES TIMEOUT 120)
