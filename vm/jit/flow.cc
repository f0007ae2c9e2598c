#include "vm/jit/flow.h"

namespace tickvm::js {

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
    if (FallsThrough(instruction.opcode())) ++nodes_[i + 1].predecessors;
    for (int operand = instruction.operand_count() - 1;
         operand >= 0 && instruction.KindOf(operand) == 'J'; --operand) {
      ++nodes_[IndexOfTarget(nodes_[i], operand)].predecessors;
    }
  }
  for (const HandlerRange& range : bytecode.handlers) {
    flows_backward |= range.handler < range.end;
    for (size_t i = IndexAt(range.start); i < IndexAt(range.end); ++i) {
      nodes_[i].handler = &nodes_[IndexAt(range.handler)];
    }
  }
  while (PropagateLiveness() && flows_backward) {
  }
}

// A register is live before an instruction if that reads it, or if it is live afterwards and the
// instruction does not write it. What a handler needs stays live even then, since a throw may come
// before the write.
bool Flow::PropagateLiveness() {
  bool changed = false;
  for (size_t i = nodes_.size(); i-- > 0;) {
    FlowNode& node = nodes_[i];
    const Instruction instruction = node.instruction;
    const Opcode opcode = instruction.opcode();
    RegisterSet after = FallsThrough(opcode) ? nodes_[i + 1].live_before : RegisterSet();
    RegisterSet read = opcode == Opcode::kSaveRegisters ? RegisterSet::All() : RegisterSet();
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
