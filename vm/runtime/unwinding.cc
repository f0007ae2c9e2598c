#include "vm/runtime/unwinding.h"

#include "vm/code/activation.h"

namespace tickvm::js {

CatchingFrame FindCatchingFrame(Isolate& vm) {
  FrameIterator frame(vm);
  for (; frame.type() != FrameType::kEntry; frame.Advance()) {
    if (!frame.is_script() || vm.terminating()) continue;
    for (std::optional call = Activation(frame); call; call = call->InlinedIn()) {
      if (const std::optional<BytecodeOffset> handler =
              call->function().bytecode->HandlerFor(call->bytecode_offset())) {
        // Until its callees are gone, a sample must find it still at its call.
        return {call->ResumeInInterpreter(),
                call->function().bytecode_start + static_cast<uint32_t>(*handler)};
      }
    }
  }
  return {frame.fp(), nullptr};
}

}  // namespace tickvm::js
