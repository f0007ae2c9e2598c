#include "vm/runtime/coroutine_frame.h"

#include "vm/code/function_source.h"
#include "vm/code/instruction.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/call.h"

namespace tickvm::js {

Result<Value> CoroutineFrame::Resume(Isolate& vm, CoroutineFrame* frame, CoroutineSignal signal,
                                     Value sent) {
  (*frame)[CoroutineRegister::kSignal] = Value::Int32(static_cast<int32_t>(signal));
  (*frame)[CoroutineRegister::kSent] = sent;
  return Enter(vm, Root(vm, frame->function()), Value::Undefined(), frame, {});
}

uint32_t SourceOffsetOfResumePoint(const SharedFunction& function, uint32_t resume_point) {
  const auto noted_in = static_cast<Register>(
      function.parameter_count + static_cast<uint32_t>(CoroutineRegister::kResumePoint));
  for (uint32_t offset = 0; offset < function.bytecode->size;) {
    const Instruction instruction(function.bytecode_start + offset);
    if (instruction.opcode() == Opcode::kLoadInt && instruction.reg(0) == noted_in &&
        static_cast<uint32_t>(instruction.operand(1)) == resume_point) {
      return function.bytecode->SourceOffsetOf(BytecodeOffset{offset});
    }
    offset += instruction.size();
  }
  return function.source->position();
}

}  // namespace tickvm::js
