// The stack frame, which both tiers, built-ins and stubs share, and how the VM walks it.
//
//   fp + 24 ...  arguments, first one lowest      pushed and popped by the caller
//   fp + 16      receiver
//   fp +  8      return address
//   fp           caller's fp
//   fp -  8      callee
//   fp - 16      argument count
//   fp - 24      new.target
//   fp - 32      identity: the current bytecode's address, or a built-in's; unused by JIT code
//   fp - 40 ...  registers, then the arguments of the call in progress
//
// Where the CPU has a link register, the callee's first instruction pushes the return address.
// Where the stack must stay aligned, the registers are even in number, and a zero above the last
// argument makes those even too.
//
// An inlined call's frame lies where it would if the call had been made, so the slots of a JIT
// frame and of all that is inlined in it can be numbered as its registers.
//
// A stub's frame has no callee, no registers and no receiver. An entry frame, where C++ calls in,
// holds C++'s registers and the previous exit frame instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/code/bytecode.h"
#include "vm/code/function.h"
#include "vm/code/opcodes.h"

namespace tickvm::js {

struct Site;

struct FrameLayout {
  static constexpr int kFirstArgument = 24;
  static constexpr int kReceiver = 16;
  static constexpr int kReturnAddress = 8;
  static constexpr int kCallee = -8;
  static constexpr int kArgumentCount = -16;
  static constexpr int kNewTarget = -24;
  static constexpr int kIdentity = -32;
  static constexpr int kFirstRegister = -40;
  // In an entry frame, below the five registers that C++ expects to be preserved.
  static constexpr int kSavedExitFrame = -48;

  static constexpr int OffsetOf(Register reg) {
    return kFirstRegister - static_cast<int>(static_cast<uint32_t>(reg) * kWordSize);
  }
  static constexpr Register RegisterAt(int offset) {
    return static_cast<Register>((kFirstRegister - offset) / static_cast<int>(kWordSize));
  }
};
static_assert(FrameLayout::kFirstArgument + Arguments::kCalleeIndex * 8 == FrameLayout::kCallee);
static_assert(FrameLayout::kFirstArgument + Arguments::kNewTargetIndex * 8 ==
              FrameLayout::kNewTarget);

enum class FrameType : uint8_t { kInterpreted, kJit, kStub, kEntry };

// Walks the frames of a VM that has called into C++, from the innermost outwards.
class FrameIterator {
 public:
  explicit FrameIterator(Isolate& vm);

  bool done() const { return fp_ == nullptr; }
  void Advance();

  FrameType type() const { return type_; }
  bool is_script() const { return type_ == FrameType::kInterpreted || type_ == FrameType::kJit; }
  std::byte* fp() const { return fp_; }
  template <typename T>
  T& slot(int offset) const {
    return *reinterpret_cast<T*>(fp_ + offset);
  }
  // Null in a stub's frame. Not for entry frames.
  JSFunction* function() const { return slot<Value>(FrameLayout::kCallee).TryAs<JSFunction>(); }
  // Where this frame goes on when its callee returns. Not for the frame that called C++.
  const std::byte*& return_address() const {
    return *reinterpret_cast<const std::byte**>(callee_fp_ + FrameLayout::kReturnAddress);
  }
  // The values that the frame has pushed, down from `offset`.
  std::span<Value> PushedBelow(int offset) const;

  // For a JIT frame.
  JitCode* jit_code() const;
  const Site& site() const;
  // Has this frame's callee return to the interpreted frame at `fp`, which takes this one's place.
  void ReplaceWithInterpreted(std::byte* fp);

 private:
  void StartAtExit(Address exit_frame);

  Isolate& vm_;
  std::byte* fp_ = nullptr;
  // Null for the frame that called C++.
  std::byte* callee_fp_ = nullptr;
  FrameType type_ = FrameType::kStub;
};

}  // namespace tickvm::js
