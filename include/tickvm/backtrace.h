// The calling thread's stack, captured now and named later.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tickvm/profiler_types.h"

namespace tickvm {

namespace internal {
class CodeSnapshot;
}

// Owns all it needs, so it can be named after the code has moved or died and the thread has gone.
class Backtrace {
 public:
  struct Frame {
    std::string function;
    std::string url;         // A script, or the library of a C++ frame.
    int line = kNoPosition;  // Where the frame was executing.
  };

  enum class Frames : uint8_t {
    kScript,        // Script functions, built-ins, host functions and named frames.
    kScriptAndHost  // The host's C++ as well, at the price of a copy of its part of the stack.
  };

  // Needs no running profile.
  static Backtrace Capture(Frames frames = Frames::kScript);

  // Innermost first. Call it on any thread.
  std::vector<Frame> Resolve() const;

 private:
  std::vector<Address> sample_;
  std::shared_ptr<const internal::CodeSnapshot> code_;
};

}  // namespace tickvm
