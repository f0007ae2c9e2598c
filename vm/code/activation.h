// One running call of a script function. An interpreted frame is one; a JIT frame stands for one
// more for each call that is inlined at the place where it has stopped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "vm/code/execution.h"
#include "vm/code/frames.h"
#include "vm/code/instruction.h"
#include "vm/code/jit_code.h"

namespace tickvm::js {

class Activation {
 public:
  // The innermost of a script frame.
  explicit Activation(const FrameIterator& frame);
  // The one that called it, if that has the same frame.
  std::optional<Activation> InlinedIn() const;

  SharedFunction& function() const { return *function_; }
  BytecodeOffset bytecode_offset() const { return offset_; }
  uint32_t source_offset() const { return function_->bytecode->SourceOffsetOf(offset_); }
  Instruction instruction() const {
    return Instruction(function_->bytecode_start + static_cast<uint32_t>(offset_));
  }
  // The callee, the receiver or a live register, given its offset in FrameLayout.
  Value Read(int offset) const;
  Value new_target() const;
  // During a runtime call, of a function that reads its arguments.
  CallingFrame CalleeAndArguments() const;

  // Makes interpreted frames of this call and of those that it is inlined in, and returns its frame
  // pointer. Until that is used, a sample still finds the JIT frame.
  std::byte* ResumeInInterpreter() const;

 private:
  bool is_inlined() const { return inlining_ != InliningId::kNone; }
  const CompiledFrame& compiled() const { return code_->frame(inlining_); }
  std::byte* fp() const;
  template <typename T>
  T& slot(int offset) const {
    return *reinterpret_cast<T*>(fp() + offset);
  }
  Value& SlotInWholeFrame(Register reg) const;
  Value Make(const UnmadeObject& object) const;
  Value Recover(const Recovery& recovery) const;
  void BringSlotsUpToDate() const;

  std::byte* outermost_fp_;
  // Null in an interpreted frame.
  const JitCode* code_ = nullptr;
  const Site* site_ = nullptr;
  InliningId inlining_ = InliningId::kNone;
  SharedFunction* function_;
  BytecodeOffset offset_;
};

}  // namespace tickvm::js
