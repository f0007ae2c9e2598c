// How control and values flow through one function's bytecode.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/code/instruction.h"
#include "vm/code/register_set.h"

namespace tickvm::js {

struct FlowNode {
  Instruction instruction;
  BytecodeOffset offset;
  // Of a loop's header: the index of the last jump back to it.
  uint32_t last_of_loop = 0;
  const FlowNode* handler = nullptr;
  // The registers that may yet be read: before it runs; while it runs, by what follows or by its
  // handler; and once it has run.
  RegisterSet live_before{};
  RegisterSet live_during{};
  RegisterSet live_after{};
};

class Flow {
 public:
  explicit Flow(const SharedFunction& info);

  const std::vector<FlowNode>& nodes() const { return nodes_; }
  bool has_loops_or_calls() const { return has_loops_or_calls_; }
  // Other than as its parameters.
  bool reads_arguments() const { return reads_arguments_; }
  RegisterSet AssignedInLoop(size_t header) const;
  size_t IndexOfTarget(const FlowNode& jump, int operand) const {
    return IndexAt(static_cast<BytecodeOffset>(static_cast<int32_t>(jump.offset) +
                                               jump.instruction.operand(operand)));
  }

 private:
  size_t IndexAt(BytecodeOffset offset) const {
    return index_of_unit_[static_cast<uint32_t>(offset) / Instruction::kUnitSize];
  }
  // Returns whether anything changed.
  bool PropagateLiveness(const RegisterSet& all);

  std::vector<FlowNode> nodes_;
  std::vector<uint32_t> index_of_unit_;
  bool has_loops_or_calls_ = false;
  bool reads_arguments_ = false;
};

}  // namespace tickvm::js
