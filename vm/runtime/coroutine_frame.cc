#include "vm/runtime/coroutine_frame.h"

#include "vm/code/function_source.h"
#include "vm/code/instruction.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/call.h"

namespace tickvm::js {

// The function's first few instructions end in a switch, whose jumps lead to just after each
// suspension. So the cost does not grow with the function.
const std::byte* CodeOfResumePoint(const SharedFunction& function, uint32_t resume_point) {
  const std::byte* code = function.bytecode_start;
  while (Instruction(code).opcode() != Opcode::kSwitch) code += Instruction(code).size();
  constexpr OperandIndex kJumps = OperandAt(2);
  const OperandIndex jump = EntryOf(kJumps, static_cast<int>(resume_point));
  return code + Instruction(code).operand(IndexOf(jump)) - Instruction::kUnitSize;
}

uint32_t SourceOffsetOfResumePoint(const SharedFunction& function, uint32_t resume_point) {
  return function.bytecode->SourceOffsetOf(static_cast<BytecodeOffset>(
      CodeOfResumePoint(function, resume_point) - function.bytecode_start));
}

}  // namespace tickvm::js
