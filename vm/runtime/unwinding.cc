#include "vm/runtime/unwinding.h"

#include "vm/code/frames.h"

namespace tickvm::js {

CatchingFrame FindCatchingFrame(Isolate& vm) {
  FrameIterator frame(vm);
  for (; frame.type() != FrameType::kEntry; frame.Advance()) {
    if (!frame.is_script() || vm.terminating()) continue;
    const Bytecode& bytecode = *frame.function()->info->bytecode;
    if (bytecode.handlers.empty()) continue;
    if (const std::optional<BytecodeOffset> handler =
            bytecode.HandlerFor(frame.bytecode_offset())) {
      frame.ResumeInInterpreter(*handler);
      return {frame.fp(), false};
    }
  }
  return {frame.fp(), true};
}

}  // namespace tickvm::js
