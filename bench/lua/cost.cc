// What Lua's frames add to the cost of sampling at 1 ms, as a share of the script's own CPU time.
// Runs with no profile, with C++ frames alone and with Lua's too take turns; each counts by its
// median.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <optional>
#include <vector>

#include "lua_profiling.h"
#include "tickvm/cpu_profiler.h"

namespace {

constexpr char kScript[] = R"(
  local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
  local function under(depth) if depth == 0 then return (fib(24)) end return 1 + under(depth - 1) end
  function work(depth) for _ = 1, 12 do under(depth) end end
)";

enum Mode { kNoProfile, kCppFrames, kLuaFrames, kModeCount };

// Of the whole process, and so of the processing thread too.
double CpuTimeOfRun(lua_State* state, Mode mode, int depth) {
  std::optional<LuaProfiling> profiling;
  if (mode == kLuaFrames) profiling.emplace(state);
  tickvm::CpuProfiler profiler;
  const auto work = [&] {
    lua_getglobal(state, "work");
    lua_pushinteger(state, depth);
    lua_call(state, 1, 0);
  };
  // The symbols are read once for each profile, and that is not the cost of a sample.
  std::optional<tickvm::ProfileId> id;
  if (mode != kNoProfile) id = profiler.Start().value();
  work();
  if (id) profiler.Peek(*id).IgnoreError();
  const std::clock_t start = std::clock();
  work();
  if (id) profiler.Peek(*id).IgnoreError();
  return static_cast<double>(std::clock() - start);
}

}  // namespace

int main() {
  constexpr int kRounds = 15;
  lua_State* const state = luaL_newstate();
  if (luaL_dostring(state, kScript)) return 1;
  for (const int depth : {0, 100}) {
    std::vector<double> times[kModeCount];
    for (int run = 0; run < kRounds * kModeCount; ++run) {
      const auto mode = static_cast<Mode>(run % kModeCount);
      times[mode].push_back(CpuTimeOfRun(state, mode, depth));
    }
    for (auto& series : times) std::ranges::sort(series);
    const auto percent = [&](Mode mode) {
      return 100 * times[mode][kRounds / 2] / times[kNoProfile][kRounds / 2];
    };
    std::printf("under %3d frames: sampling adds %.1f%%, and Lua's frames %.1f%% more\n", depth,
                percent(kCppFrames) - 100, percent(kLuaFrames) - percent(kCppFrames));
  }
  lua_close(state);
}
