#include "vm/jit/flow.h"

#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

bool ReadsArguments(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  if (opcode != Opcode::kCallRuntime) {
    return opcode == Opcode::kLoadArgument || opcode == Opcode::kCallForwarding;
  }
  const auto called = reinterpret_cast<NativeFunction>(
      reinterpret_cast<intptr_t>(&RuntimeFunctionOrigin) + instruction.operand(1));
  return called == runtime::CreateRestParameter || called == runtime::CreateStrictArguments ||
         called == runtime::CreateSloppyArguments || called == runtime::CreateMappedArguments;
}

}  // namespace

Flow::Flow(const SharedFunction& info) {
  const Bytecode& bytecode = *info.bytecode;
  index_of_unit_.resize(bytecode.size / Instruction::kUnitSize + 1);
  nodes_.reserve(index_of_unit_.size() / 3);
  for (uint32_t offset = 0; offset < bytecode.size; offset += nodes_.back().instruction.size()) {
    index_of_unit_[offset / Instruction::kUnitSize] = nodes_.size();
    nodes_.push_back(
        {Instruction(info.bytecode_start + offset), static_cast<BytecodeOffset>(offset)});
  }
  index_of_unit_.back() = nodes_.size();

  // Without a loop, one pass from the end settles which registers are live.
  bool flows_backward = false;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Instruction instruction = nodes_[i].instruction;
    flows_backward |= instruction.opcode() == Opcode::kLoopHeader;
    has_loops_or_calls_ |= flows_backward || SeenOperandOf(instruction.opcode());
    reads_arguments_ |= ReadsArguments(instruction);
    for (int operand = instruction.operand_count() - 1;
         operand >= 0 && instruction.KindOf(operand) == 'J'; --operand) {
      const size_t target = IndexOfTarget(nodes_[i], operand);
      if (target <= i) nodes_[target].last_of_loop = i;
    }
  }
  for (const HandlerRange& range : bytecode.handlers) {
    flows_backward |= range.handler < range.end;
    for (size_t i = IndexAt(range.start); i < IndexAt(range.end); ++i) {
      nodes_[i].handler = &nodes_[IndexAt(range.handler)];
    }
  }
  while (PropagateLiveness(RegisterSet::First(info.register_count)) && flows_backward) {
  }
}

RegisterSet Flow::AssignedInLoop(size_t header) const {
  RegisterSet assigned;
  for (size_t i = header; i < nodes_[header].last_of_loop; ++i) {
    const Instruction instruction = nodes_[i].instruction;
    if (InfoOf(instruction.opcode()).signature.starts_with('D'))
      assigned.Set(instruction.reg(0), true);
  }
  return assigned;
}

// A register is live before an instruction if that reads it, or if it is live afterwards and the
// instruction does not write it. What a handler needs stays live even then, since a throw may come
// before the write.
bool Flow::PropagateLiveness(const RegisterSet& all) {
  bool changed = false;
  for (size_t i = nodes_.size(); i-- > 0;) {
    FlowNode& node = nodes_[i];
    const Instruction instruction = node.instruction;
    const Opcode opcode = instruction.opcode();
    RegisterSet after = FallsThrough(opcode) ? nodes_[i + 1].live_before : RegisterSet();
    RegisterSet read = opcode == Opcode::kSaveRegisters ? all : RegisterSet();
    for (int operand = instruction.operand_count() - 1; operand >= 0; --operand) {
      const char kind = instruction.KindOf(operand);
      if (kind == 'J') after = after | nodes_[IndexOfTarget(node, operand)].live_before;
      if (kind == 'R') read.Set(instruction.reg(operand), true);
    }
    RegisterSet during = opcode == Opcode::kRestoreRegisters ? RegisterSet() : after;
    if (InfoOf(opcode).signature.starts_with('D')) during.Set(instruction.reg(0), false);
    if (node.handler != nullptr) during = during | node.handler->live_before;

    changed |= (during | read) != node.live_before;
    node.live_before = during | read;
    node.live_during = during;
    node.live_after = after;
  }
  return changed;
}

}  // namespace tickvm::js
