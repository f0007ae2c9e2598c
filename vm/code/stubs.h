// The fixed pieces of machine code that join the tiers to each other and to C++.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/heap/isolate_data.h"

namespace tickvm::js {

enum class Stub : uint8_t {
  // C++ calls this one; see vm/runtime/call.cc.
  kEnter,

  // Entries of functions.
  kInterpret,
  // Does what stands before a call can start (see PrepareCall), then goes to the callee's entry.
  kPrepareCall,
  kCallNative,
  kCallNonFunction,
  kFunctionPrototypeCall,

  // Calls the NativeFunction in rax on the edx values that were pushed. A safepoint.
  kCallRuntime,
  // Calls the function in rax with the Isolate, rsi and rdx, or xmm0 and xmm1. It must neither
  // collect nor throw. Changes only rax, xmm0 and xmm1.
  kCallLeaf,
  // Remembers the slot whose address is in rsi. Changes what kCallLeaf does.
  kRememberSlot,
  // Turns the calling JIT frame into an interpreted one.
  kLeaveJit,
  // Where a frame goes on after FrameIterator::ResumeInInterpreter().
  kResume,
  kCount
};

inline const std::byte* StubAddress(const IsolateData& vm, Stub stub) {
  return vm.stubs[static_cast<size_t>(stub)];
}

}  // namespace tickvm::js
