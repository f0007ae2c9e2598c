// Moves functions and their frames between the tiers, as vm/code/tiering.h describes.

#include <algorithm>

#include "vm/code/code_spaces.h"
#include "vm/code/frames.h"
#include "vm/code/function_source.h"
#include "vm/code/profiling.h"
#include "vm/code/stubs.h"
#include "vm/code/tiering.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/jit/baseline_compiler.h"

namespace tickvm::js {
namespace {

// Compiling takes time in proportion to a function's size, so a larger one must earn more.
int32_t BudgetOf(const SharedFunction& info) {
  switch (info.isolate().options().jit) {
    case JitMode::kNever:
      return INT32_MAX;
    case JitMode::kAlways:
      return 0;
    default:
      return static_cast<int32_t>(1000 + info.bytecode->size / 4);
  }
}

uint32_t ToleratedExits(const SharedFunction& info) {
  return (4 + info.bytecode->size / 64) * info.compilation_count;
}

void CompileIfHot(Isolate& vm, SharedFunction& info) {
  if (info.budget >= 0) return;
  // While there is JIT code, an interpreted frame's next loop header must find the budget spent.
  info.budget = -1;
  if (info.jit_code != nullptr) return;
  if (vm.options().jit != JitMode::kNever) {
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

void CountExit(JitCode& code, const Site& site) {
  SharedFunction& info = *code.function;
  if (site.kind == SiteKind::kPostponement || info.jit_code != &code) return;
  if (site.kind == SiteKind::kMiss) code.misses.insert(site.bytecode_offset);
  if (++code.exit_count < ToleratedExits(info)) return;
  std::vector<BytecodeOffset>& failed = info.bytecode->failed_assumptions;
  std::ranges::inplace_merge(failed,
                             failed.insert(failed.end(), code.misses.begin(), code.misses.end()));
  info.jit_code = nullptr;
  StartInterpreting(info);
}

void PrepareNative(Isolate& vm, SharedFunction& info) {
  info.identity =
      info.profiled->frame_name
          .emplace(info.profile_name(),
                   info.kind == ClosureKind::kHost ? CodeKind::kHostFunction : CodeKind::kBuiltin)
          .address();
  info.entry = StubAddress(vm, info.inline_builtin == InlineBuiltin::kFunctionCall
                                   ? Stub::kFunctionPrototypeCall
                                   : Stub::kCallNative);
}

}  // namespace

void StartInterpreting(SharedFunction& info) {
  info.budget = BudgetOf(info);
  info.entry = StubAddress(info.isolate(), Stub::kInterpret);
}

Result<void> PrepareCall(Isolate& vm, SharedFunction* info) {
  const auto stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (stack - size_t{info->register_count} * kStackBytesPerRegister < vm.real_stack_limit) {
    return ThrowStackOverflow(vm);
  }
  if (info->IsNative()) {
    PrepareNative(vm, *info);
    return {};
  }
  if (!info->bytecode) {
    const CompilationScope scope(vm, VmState::kBytecodeCompiler, *info);
    const Heap::CompilerAllowance allowance(vm.heap());
    TRY(info->source->Compile(vm, info));
  }
  CompileIfHot(vm, *info);
  return vm.stack_limit == vm.real_stack_limit ? Result<void>() : HandleInterrupts(vm);
}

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

Result<Value> LeaveJitCode(Isolate& vm, Arguments) {
  FrameIterator frame(vm);
  frame.Advance();
  JitCode& code = *frame.jit_code();
  const Site& site = code.SiteAt(frame.return_address());
  frame.ResumeInInterpreter(site.bytecode_offset);
  internal::SignalFence();
  frame.return_address() = StubAddress(vm, Stub::kResume);
  CountExit(code, site);
  return Value::Undefined();
}

}  // namespace tickvm::js
