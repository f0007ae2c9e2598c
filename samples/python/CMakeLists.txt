# A project of its own: copy this directory anywhere. It finds libtickvm.so in an installed tickvm
# or, with -DTICKVM_GIT_URL=..., fetches and builds it. Python needs nothing but that file.
cmake_minimum_required(VERSION 3.25)
project(tickvm_python_sample LANGUAGES C)

if(TARGET tickvm::c)
  # This is part of a build that has it already.
elseif(TICKVM_GIT_URL)
  include(FetchContent)
  set(TICKVM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  FetchContent_Declare(tickvm GIT_REPOSITORY ${TICKVM_GIT_URL} GIT_TAG ${TICKVM_GIT_TAG})
  FetchContent_MakeAvailable(tickvm)
else()
  find_package(tickvm REQUIRED COMPONENTS c)
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_custom_target(library_for_python ALL)
add_dependencies(library_for_python tickvm::c)

enable_testing()
add_test(NAME sample_python COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/words.py)
set_tests_properties(sample_python PROPERTIES
  TIMEOUT 120 ENVIRONMENT TICKVM_LIBRARY=$<TARGET_FILE:tickvm::c> PASS_REGULAR_EXPRESSION
  "^{'word': 'ÅNGSTRÖM', 'distance': 2}\ncaught: Error: [^\n]*\nstopped: 4\nwrote words.html\n$")
