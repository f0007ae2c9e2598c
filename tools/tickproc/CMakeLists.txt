# A library, so that `tickvm --prof-process` is the same command.
tickvm_library(tickproc DIRS . LINK tickvm::log)
tickvm_executable(tickproc DIRS main LINK tickvm::tickproc)
