# Defines tickvm::vm, tickvm::profiler (which needs no VM) and tickvm::serve.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tickvm-targets.cmake)
