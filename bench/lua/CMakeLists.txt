if(TARGET lua_profiling)
  tickvm_executable(lua_bench SOURCES cost.cc LINK lua_profiling)
endif()
