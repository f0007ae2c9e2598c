// A tick sets a hook, which Lua allows in a signal handler. The hook runs at the next call, return
// or jump, and reports the stack. Errors and switches of coroutine change the stack without a hook,
// so the linker sends those through the two wrappers at the end.

#include "lua_profiling.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "tickvm/profiled_interpreter.h"

namespace {

using Coroutine = LuaProfiling::Coroutine;
using Stack = tickvm::ProfiledInterpreter::Stack;

// lua_getstack starts from the top each time, so a walk takes the square of its depth.
constexpr int kMaxDepth = 128;

[[gnu::tls_model("initial-exec")]] thread_local std::atomic<const Coroutine*> running = nullptr;
thread_local std::optional<tickvm::ProfiledInterpreter> interpreter;

void AddFrame(lua_State* state, lua_Debug& call, Stack& stack) {
  lua_getinfo(state, "Slnf", &call);
  const lua_CFunction native = lua_tocfunction(state, -1);
  lua_pop(state, 1);
  const char* const name = call.name ? call.name : "";
  if (native) return stack.Add({.name = name, .native_function = tickvm::AddressOf(native)});
  stack.Add({.name = call.linedefined == 0 ? "(main chunk)" : name,
             .url = call.source[0] == '@' ? call.source + 1 : call.short_src,
             .function_line = std::max(call.linedefined, 1),
             .line = std::max(call.currentline, tickvm::kNoPosition)});
}

void Report(const Coroutine* coroutine, int level = 0) {
  if (!coroutine) return;
  interpreter->ReportStack([&](Stack& stack) {
    for (; coroutine; coroutine = coroutine->resumer, level = 0) {
      for (lua_Debug call; lua_getstack(coroutine->state, level, &call); ++level) {
        if (level == kMaxDepth || !lua_checkstack(coroutine->state, 1)) {
          stack.AddGap();
          break;
        }
        AddFrame(coroutine->state, call, stack);
      }
    }
  });
}

void Hook(lua_State* state, lua_Debug* event) {
  lua_sethook(state, nullptr, 0, 0);
  // A function that is only now being called was not there at the tick.
  Report(running, event->event == LUA_HOOKCALL ? 1 : 0);
}

void RequestStack() {
  lua_State* const state = running.load()->state;
  if (lua_gethook(state)) return;  // Ours, or one of the program's, which must stay.
  lua_sethook(state, Hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

}  // namespace

extern "C" {

decltype(lua_error) __real_lua_error;    // NOLINT: the linker chooses these names.
decltype(lua_resume) __real_lua_resume;  // NOLINT

int __wrap_lua_error(lua_State* state) {  // NOLINT
  Report(running);
  return __real_lua_error(state);
}

int __wrap_lua_resume(lua_State* state, lua_State* from, int arguments, int* results) {  // NOLINT
  const Coroutine resumed{state, running};
  if (!resumed.resumer) return __real_lua_resume(state, from, arguments, results);
  running = &resumed;
  Report(resumed.resumer);
  const int status = __real_lua_resume(state, from, arguments, results);
  running = resumed.resumer;
  Report(&resumed);  // A coroutine that has yielded or failed still has its frames.
  return status;
}
}

LuaProfiling::LuaProfiling(lua_State* state) : main_{state, nullptr} {
  running = &main_;
  using tickvm::AddressOf;
  interpreter.emplace(tickvm::InterpreterOptions{
      RequestStack, {AddressOf(lua_callk), AddressOf(lua_pcallk), AddressOf(__wrap_lua_resume)}});
}

LuaProfiling::~LuaProfiling() {
  interpreter.reset();
  running = nullptr;
}
