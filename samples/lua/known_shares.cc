// Usage: known_shares known_shares.lua
// Checks that the profile of that script has each of its stacks, within 5 points of its true share.

#include <fnmatch.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>

#include "lua_profiling.h"
#include "tickvm/cpu_profiler.h"

extern "C" {

[[gnu::noinline]] static int Burn(lua_State* state) {
  const double stop = std::clock() + luaL_checknumber(state, 1) * CLOCKS_PER_SEC;
  while (std::clock() < stop) {
    for (int i = 0; i < 50'000; ++i) asm volatile("");
  }
  return 0;
}

static int BurnAndFail(lua_State* state) {
  Burn(state);
  return luaL_error(state, "burnt out");
}

static int Call(lua_State* state) {
  lua_call(state, 0, 0);
  return 0;
}
}

namespace {

struct KnownShare {
  const char* stack;  // A shell pattern. A Lua frame is name:line.
  double percent;
};

constexpr KnownShare kKnownShares[] = {
    {"*;main;(main chunk):37;plain:12;spin:8", 20},
    {"*;main;(main chunk):37;native:13;burn;*Burn*", 10},
    {"*;callback:14;call;*Call*;:14;spin:8", 10},
    {"*;failing:15;pcall;*;:15;burn_and_fail;*BurnAndFail*;*Burn*", 10},
    {"*;(main chunk):37;recovered:16;spin:8", 10},
    {"*;consume:20;producer;*;:19;pcall;*:18;spin:8", 10},
    {"*;nested:25;outer;*;:24;pcall;*;:23;burn;*Burn*", 10},
    {"*;(main chunk):37;lines:31", 15},
    {"*;(main chunk):37;lines:32", 5},
};

std::string TextOf(const tickvm::Profile& profile, tickvm::StackId stack) {
  if (stack == tickvm::StackId::kEmpty) return "";
  const tickvm::Profile::Frame& frame = profile[profile[stack].frame];
  const tickvm::Profile::Function& function = profile[frame.function];
  std::string text = TextOf(profile, profile[stack].caller) + ";" + function.name;
  if (function.kind == tickvm::FunctionKind::kScript) text += ":" + std::to_string(frame.line);
  return text;
}

double PercentIn(const tickvm::Profile& profile, const char* pattern) {
  tickvm::Nanoseconds all{}, matching{};
  for (const tickvm::Profile::Sample& sample : profile.samples()) {
    all += sample.weight;
    if (fnmatch(pattern, TextOf(profile, sample.stack).c_str(), 0) == 0) matching += sample.weight;
  }
  return 100.0 * matching / all;
}

}  // namespace

int main(int, char** argv) {
  lua_State* const state = luaL_newstate();
  luaL_openlibs(state);
  lua_register(state, "burn", Burn);
  lua_register(state, "burn_and_fail", BurnAndFail);
  lua_register(state, "call", Call);

  bool is_right = true;
  {
    const LuaProfiling profiling(state);
    tickvm::CpuProfiler profiler;
    const tickvm::ProfileId id = profiler.Start().value();
    if (luaL_dofile(state, argv[1])) {
      std::puts(lua_tostring(state, -1));
      return 1;
    }
    const auto profile = profiler.Stop(id).value();
    for (const auto& [stack, percent] : kKnownShares) {
      const double measured = PercentIn(*profile, stack);
      std::printf("%5.1f%% for %2.0f%%  %s\n", measured, percent, stack);
      is_right &= measured > 0 && std::abs(measured - percent) <= 5;
    }
  }
  lua_close(state);
  return is_right ? 0 : 1;
}
