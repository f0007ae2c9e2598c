// Usage: profile_lua SCRIPT PROFILE
// Runs a Lua script and saves its profile. The ending of the name, such as .html, picks the format.

#include <iostream>
#include <memory>

#include "lua_profiling.h"
#include "tickvm/cpu_profiler.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: profile_lua SCRIPT PROFILE\n";
    return 2;
  }
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  luaL_openlibs(state.get());
  const LuaProfiling profiling(state.get());

  tickvm::CpuProfiler profiler;
  const auto id = profiler.Start({.output_path = argv[2]});
  const bool script_failed = id.ok() && luaL_dofile(state.get(), argv[1]);
  if (script_failed) std::cerr << luaL_tolstring(state.get(), -1, nullptr) << "\n";
  const absl::Status status = id.ok() ? profiler.Stop(*id).status() : id.status();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return script_failed || !status.ok();
}
