// How a tick asks the thread's ProfiledInterpreter for its frames.

#pragma once

#include <atomic>

namespace tickvm::signal_safe {

struct InterpreterLink {
  std::atomic<void (*)()> request_stack = nullptr;  // Null if the thread has no interpreter.
  std::atomic<bool> is_stack_wanted = false;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local InterpreterLink this_interpreter;

}  // namespace tickvm::signal_safe
