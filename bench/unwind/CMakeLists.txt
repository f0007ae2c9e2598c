tickvm_executable(unwind_cost DIRS . LINK tickvm::profiler)
set_target_properties(unwind_cost PROPERTIES EXCLUDE_FROM_ALL ON)
