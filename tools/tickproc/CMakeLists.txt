# A library, so that `tickvm --prof-process` is the same command.
tickvm_library(tickproc DIRS . LINK tickvm::log)
target_compile_definitions(tickvm_tickproc PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")
tickvm_executable(tickproc DIRS main LINK tickvm::tickproc)
