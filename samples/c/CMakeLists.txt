# A project of its own: copy this directory anywhere. It uses an installed tickvm or, with
# -DTICKVM_GIT_URL=..., fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(tickvm_c_sample LANGUAGES C)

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

add_executable(primes primes.c)
set_target_properties(primes PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(primes PRIVATE tickvm::c)

enable_testing()
add_test(NAME sample_c COMMAND primes)
set_tests_properties(sample_c PROPERTIES TIMEOUT 120 PASS_REGULAR_EXPRESSION
  "^{\"count\":148933,\"last\":1999993}\nhottest: [^\n]*(IsPrime|isPrime)[^\n]*\nwrote primes.html\n$")
