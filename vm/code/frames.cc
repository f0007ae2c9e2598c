#include "vm/code/frames.h"

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/jit_code.h"
#include "vm/code/static_code.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

FrameIterator::FrameIterator(Isolate& vm) : vm_(vm) {
  StartAtExit(vm.execution_state.top_exit_frame);
}

void FrameIterator::StartAtExit(Address exit_frame) {
  fp_ = reinterpret_cast<std::byte*>(exit_frame);
  callee_fp_ = nullptr;
  type_ = FrameType::kStub;
}

void FrameIterator::Advance() {
  if (type_ == FrameType::kEntry) return StartAtExit(slot<Address>(FrameLayout::kSavedExitFrame));
  callee_fp_ = fp_;
  fp_ = slot<std::byte*>(0);
  type_ = FrameTypeAt(return_address());
}

std::span<Value> FrameIterator::PushedBelow(int offset) const {
  if (callee_fp_ == nullptr) return {};
  return {reinterpret_cast<Value*>(callee_fp_ + FrameLayout::kReceiver), &slot<Value>(offset)};
}

JitCode* FrameIterator::jit_code() const {
  return static_cast<JitCode*>(vm_.execution().code().machine_code().Find(return_address()).owner);
}

BytecodeOffset FrameIterator::bytecode_offset() const {
  if (type_ == FrameType::kJit) return jit_code()->SiteAt(return_address()).bytecode_offset;
  const std::byte* const current = slot<const std::byte*>(FrameLayout::kIdentity);
  return static_cast<BytecodeOffset>(current - function()->info->bytecode_start);
}

void FrameIterator::ResumeInInterpreter(BytecodeOffset offset) const {
  const SharedFunction* const info = function()->info;
  if (type_ == FrameType::kJit) {
    // JIT code leaves garbage in dead registers, and the collector reads all of the interpreter's.
    const RegisterSet& valid = jit_code()->SiteAt(return_address()).valid_registers;
    for (uint32_t i = 0; i < std::min(info->register_count, RegisterSet::kTracked); ++i) {
      const auto reg = static_cast<Register>(i);
      if (!valid.Contains(reg)) slot<Value>(FrameLayout::OffsetOf(reg)) = Value::Undefined();
    }
  }
  slot<const std::byte*>(FrameLayout::kIdentity) =
      info->bytecode_start + static_cast<uint32_t>(offset);
}

}  // namespace tickvm::js
