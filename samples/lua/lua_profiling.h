// Puts Lua's frames into tickvm's profiles. Link with the two --wrap options of CMakeLists.txt.

#pragma once

#include <lua.hpp>

// Make one on the thread that runs `state`, and destroy it before lua_close.
class LuaProfiling {
 public:
  explicit LuaProfiling(lua_State* state);
  LuaProfiling(const LuaProfiling&) = delete;
  LuaProfiling& operator=(const LuaProfiling&) = delete;
  ~LuaProfiling();

  // A coroutine that is running, or that waits for one which it resumed.
  struct Coroutine {
    lua_State* state;
    const Coroutine* resumer;
  };

 private:
  const Coroutine main_;
};
