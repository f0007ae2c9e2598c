#include "vm/runtime/call_preparation.h"

#include "vm/code/function_source.h"
#include "vm/code/profiling.h"
#include "vm/code/stubs.h"
#include "vm/code/tiering.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

Stub EntryOf(InlineBuiltin builtin) {
  if (builtin == InlineBuiltin::kFunctionCall) return Stub::kFunctionPrototypeCall;
  return builtin == InlineBuiltin::kBoundMethod ? Stub::kCallBoundMethod : Stub::kCallNative;
}

// A built-in gets its name in profiles at its first call, since most are never called.
void PrepareNative(Isolate& vm, SharedFunction& info) {
  info.identity =
      info.profiled->frame_name
          .emplace(info.profile_name(),
                   info.kind == ClosureKind::kHost ? CodeKind::kHostFunction : CodeKind::kBuiltin)
          .address();
  info.entry = StubAddress(vm, EntryOf(info.inline_builtin));
}

}  // namespace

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

}  // namespace tickvm::js
