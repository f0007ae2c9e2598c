// Lets a debugger's backtraces and a sanitizer's reports pass through generated code.

#pragma once

#include <memory>

#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Says that, for as long as this object lives, each frame of the code in `range` begins with its
// caller's frame pointer and return address, and has the frame pointer pointing there. One rule
// covers the whole range, so code may come, move and go without another word.
//
// Making one takes a kilobyte and no system call. Debuggers show each such frame as
// tickvm_jit_code.
class FramePointerCode {
 public:
  explicit FramePointerCode(AddressRange range);
  FramePointerCode(const FramePointerCode&) = delete;
  FramePointerCode& operator=(const FramePointerCode&) = delete;
  ~FramePointerCode();

 private:
  struct Description;
  std::unique_ptr<Description> description_;
};

}  // namespace tickvm::platform
