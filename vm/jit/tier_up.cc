// Moves functions and their frames from the interpreter to JIT code.

#include "vm/code/activation.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/frames.h"
#include "vm/code/profiling.h"
#include "vm/code/stubs.h"
#include "vm/code/upcalls.h"
#include "vm/jit/compiler.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {

void StartInterpreting(SharedFunction& info) {
  if (info.IsNative()) return;
  info.budget = BudgetFor(info.isolate().options().jit, info.bytecode->size);
  info.entry = StubAddress(info.isolate(), Stub::kInterpret);
}

void CompileIfHot(Isolate& vm, SharedFunction& info) {
  // An array loop that has left JIT code finishes in the interpreter.
  if (info.IsNative()) info.budget = INT32_MAX;
  if (info.budget >= 0) return;
  // While there is JIT code, an interpreted frame's next loop header must find the budget spent.
  info.budget = -1;
  JitCode* const quick = info.jit_code;
  if (quick != nullptr && quick->budget >= 0) return;
  const JitMode mode = vm.options().jit;
  JitCode* code = nullptr;
  if (mode != JitMode::kNever && !vm.execution().code().machine_code().is_denied()) {
    const CompilationScope scope(vm, VmState::kCompiler, info);
    const bool is_very_hot = quick != nullptr || mode == JitMode::kEager;
    code = CompileToMachineCode(info, is_very_hot ? Effort::kThorough : Effort::kQuick);
  }
  if (code == nullptr) {
    (quick != nullptr ? quick->budget : info.budget) = INT32_MAX;
    return;
  }
  info.jit_code = code;
  info.entry = code->block->start;
}

// The tiers share one frame, so changing the return address is all that it takes.
Result<Value> AttendToLoop(Isolate& vm, Arguments) {
  FrameIterator frame(vm);
  frame.Advance();
  SharedFunction& info = *frame.function()->info.get();
  CompileIfHot(vm, info);
  if (info.jit_code != nullptr) {
    frame.return_address() = info.jit_code->EntryAt(Activation(frame).bytecode_offset());
  }
  return Value::Undefined();
}

}  // namespace tickvm::js
