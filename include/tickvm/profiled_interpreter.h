// Profiles an interpreter whose frames a signal handler cannot read: they are on a stack of its
// own, and its dispatch loop need not recurse. docs/own-vm.md explains the contract.
//
// A tick takes the C++ stack, and asks the interpreter for its frames. The interpreter reports them
// at its next safe point, and the profiler weaves the two stacks into one. Nothing of the
// profiler's lives on the stack in between, so longjmp and coroutines need no care.

#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

struct InterpreterOptions {
  // Called in a signal handler on the interpreter's thread, at any instruction. It should set a
  // flag or a hook, so that ReportStack is called before the interpreter's frames next change.
  void (*request_stack)() = nullptr;
  // The functions through which C++ runs scripts, by AddressOf. Script frames take the place of
  // these and of all that they call, up to the next native function that has a frame.
  std::vector<Address> entry_points{};
};

// The text is copied.
struct InterpreterFrame {
  std::string_view name{};  // Empty if anonymous.
  std::string_view url{};   // The script's path.
  int function_line = kNoPosition;
  int line = kNoPosition;  // The one being run.
  // For a function that is written in C or C++, its address. Its own frames then follow this one.
  Address native_function = 0;
};

// Serves the thread that makes it, and is used and destroyed there. A thread has one at a time.
class ProfiledInterpreter {
 public:
  class Stack {
   public:
    // Innermost first. A coroutine's frames are followed by those of the one that resumed it.
    virtual void Add(const InterpreterFrame& frame) = 0;
    // Marks the place of frames that are left out.
    virtual void AddGap() = 0;

   protected:
    ~Stack() = default;
  };

  explicit ProfiledInterpreter(InterpreterOptions options);
  ProfiledInterpreter(const ProfiledInterpreter&) = delete;
  ProfiledInterpreter& operator=(const ProfiledInterpreter&) = delete;
  ~ProfiledInterpreter();

  // Calls `walk` if any tick has come since the last report, and gives its frames to all of those.
  // `walk` must return normally.
  void ReportStack(absl::FunctionRef<void(Stack&)> walk);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickvm
