# A project of its own: copy this directory anywhere. It uses an installed tickvm or, with
# -DTICKVM_GIT_URL=..., fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(tickvm_embedding LANGUAGES CXX)

if(TARGET tickvm::vm)
  # This is part of a build that has it already.
elseif(TICKVM_GIT_URL)
  include(FetchContent)
  set(TICKVM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  FetchContent_Declare(tickvm GIT_REPOSITORY ${TICKVM_GIT_URL} GIT_TAG ${TICKVM_GIT_TAG})
  FetchContent_MakeAvailable(tickvm)
else()
  find_package(tickvm REQUIRED)
endif()

enable_testing()

# A sample passes if its output matches `expected`.
function(add_sample name expected)
  add_executable(${name} ${name}.cc)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME sample_${name} COMMAND ${name})
  set_tests_properties(sample_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" TIMEOUT 120)
endfunction()

add_sample(hello "^9227465\nhottest: fib\n$" tickvm::vm)
add_sample(always_on "/report [0-9]+ ms\n$" tickvm::vm)
add_sample(host_objects "^total 42\nTypeError: an amount must be a number\n$" tickvm::vm)
add_sample(modules "^hello, world\n$" tickvm::vm)
add_sample(service "^{.total.:70}\ntimed out\ntimed out\nError: no price for unicorn.*{.total.:40}\n$"
           tickvm::vm)
add_sample(watchdog "^stopped: CANCELLED\nstill usable: 2\n$" tickvm::vm)

# This one's little JIT writes x86-64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_package(asmjit REQUIRED)
  add_sample(own_vm "^program [0-9]+%\n  round .*\n    verify [0-9]+%\n      checksum .* Checksum"
             tickvm::profiler asmjit::asmjit)
endif()
