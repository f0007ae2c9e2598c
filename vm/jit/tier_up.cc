// Moves functions and their frames from the interpreter to JIT code.

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/frames.h"
#include "vm/code/profiling.h"
#include "vm/code/stubs.h"
#include "vm/code/upcalls.h"
#include "vm/jit/baseline_compiler.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {

void StartInterpreting(SharedFunction& info) {
  info.budget = BudgetFor(info.isolate().options().jit, info.bytecode->size);
  info.entry = StubAddress(info.isolate(), Stub::kInterpret);
}

void CompileIfHot(Isolate& vm, SharedFunction& info) {
  if (info.budget >= 0) return;
  // While there is JIT code, an interpreted frame's next loop header must find the budget spent.
  info.budget = -1;
  if (info.jit_code != nullptr) return;
  if (vm.options().jit != JitMode::kNever && !vm.execution().code().machine_code().is_denied()) {
    const CompilationScope scope(vm, VmState::kCompiler, info);
    info.jit_code = CompileToMachineCode(vm, info);
  }
  if (info.jit_code == nullptr) {
    info.budget = INT32_MAX;
    return;
  }
  info.compilation_count += info.compilation_count < UINT16_MAX ? 1 : 0;
  info.entry = info.jit_code->block->start;
}

// The tiers share one frame, so changing the return address is all that it takes.
Result<Value> AttendToLoop(Isolate& vm, Arguments) {
  FrameIterator frame(vm);
  frame.Advance();
  SharedFunction& info = *frame.function()->info.get();
  CompileIfHot(vm, info);
  if (info.jit_code != nullptr) {
    frame.return_address() = info.jit_code->LoopEntry(frame.bytecode_offset());
  }
  return Value::Undefined();
}

}  // namespace tickvm::js
