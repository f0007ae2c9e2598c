// The fixed pieces of machine code that join the tiers to each other and to C++.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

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
  kCallBoundMethod,

  // Calls the NativeFunction in kRoutine on the values that were pushed, whose count is in
  // kSecondForRoutine. A safepoint.
  kCallRuntime,
  // Calls the function in kRoutine with the Isolate, kFirstForRoutine and kSecondForRoutine, or
  // with the two double temporaries. It must neither collect nor throw. Changes only kResult and
  // those.
  kCallLeaf,
  // Remembers the slot whose address is in kFirstForRoutine. Changes what kCallLeaf does.
  kRememberSlot,
  // Turns the calling JIT frame into interpreted ones.
  kLeaveJit,
  // Where a frame goes on after Activation::ResumeInInterpreter().
  kResume,
  kCount
};
inline constexpr std::array<std::string_view, static_cast<size_t>(Stub::kCount)> kStubNames{
    "Enter",           "Interpret",       "PrepareCall",
    "CallNative",      "CallNonFunction", "FunctionPrototypeCall",
    "CallBoundMethod", "CallRuntime",     "CallLeaf",
    "RememberSlot",    "LeaveJit",        "Resume"};

inline const std::byte* StubAddress(const IsolateData& vm, Stub stub) {
  return vm.stubs[static_cast<size_t>(stub)];
}

}  // namespace tickvm::js
