#include "vm/code/execution.h"

#include <algorithm>
#include <utility>

#include "vm/code/code_spaces.h"
#include "vm/code/frames.h"
#include "vm/code/jit_code.h"
#include "vm/code/static_code.h"
#include "vm/code/upcalls.h"
#include "vm/heap/isolate.h"
#include "vm/heap/upcalls.h"

namespace tickvm::js {
namespace {

// The callee may be half moved, so the function is found from the frame's code instead.
uint32_t TraceRegisters(CodeSpaces& spaces, const FrameIterator& frame, Tracer& tracer) {
  const SharedFunction* info = nullptr;
  const RegisterSet* valid = nullptr;
  if (frame.type() == FrameType::kJit) {
    JitCode* const code = frame.jit_code();
    tracer.VisitPinned(code);
    info = code->function;
    valid = &code->SiteAt(frame.return_address()).valid_registers;
  } else {
    const std::byte* const current = frame.slot<const std::byte*>(FrameLayout::kIdentity);
    info = static_cast<SharedFunction*>(spaces.bytecode().Find(current).owner);
  }
  for (uint32_t i = 0; i < info->register_count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (valid == nullptr || valid->Contains(reg)) {
      tracer.Visit(frame.slot<Value>(FrameLayout::OffsetOf(reg)));
    }
  }
  return info->register_count;
}

}  // namespace

Execution::Execution(Isolate& vm, CodeMemory code_memory)
    : vm_(vm), code_(std::make_unique<CodeSpaces>(vm, std::move(code_memory))) {
  InstallRoutines(vm);
  VmLayout layout;
  layout.regions[0] = code_->machine_code_region();
  layout.regions[1] = InstallStaticCode(vm);
  layout.exit_identity_slot = FrameLayout::kIdentity;
  profiled_ = std::make_unique<ProfiledVm>(vm.execution_state, layout);
}

Execution::~Execution() = default;

void Execution::ForEachFrame(absl::FunctionRef<bool(const FrameSummary&)> visit) {
  for (FrameIterator frame(vm_); !frame.done(); frame.Advance()) {
    if (frame.type() == FrameType::kEntry) continue;
    JSFunction* const function = frame.function();
    if (function == nullptr || (!frame.is_script() && !function->info->IsNative())) continue;
    const Value new_target = frame.slot<Value>(FrameLayout::kNewTarget);
    const FrameSummary summary{
        function, frame.slot<Value>(FrameLayout::kReceiver),
        frame.is_script() ? function->info->bytecode->SourceOffsetOf(frame.bytecode_offset()) : 0,
        IsConstructor(new_target)};
    if (!visit(summary)) return;
  }
}

CallingFrame Execution::calling_frame() {
  FrameIterator frame(vm_);
  while (!frame.is_script()) frame.Advance();
  return {Handle<JSFunction>(&frame.slot<Value>(FrameLayout::kCallee)),
          HandleSpan(&frame.slot<Value>(FrameLayout::kFirstArgument),
                     frame.slot<uint32_t>(FrameLayout::kArgumentCount))};
}

void Execution::TraceFrames(Tracer& tracer) {
  for (FrameIterator frame(vm_); !frame.done(); frame.Advance()) {
    int fixed_end = FrameLayout::kSavedExitFrame;
    if (frame.type() != FrameType::kEntry) {
      fixed_end = FrameLayout::kIdentity;
      if (frame.is_script()) {
        fixed_end -= static_cast<int>(TraceRegisters(*code_, frame, tracer) * kWordSize);
      }
      tracer.Visit(frame.slot<Value>(FrameLayout::kCallee));
      tracer.Visit(frame.slot<Value>(FrameLayout::kNewTarget));
    }
    for (Value& pushed : frame.PushedBelow(fixed_end)) tracer.Visit(pushed);
  }
}

void Execution::CompactCode() {
  CodeSpace& bytecode = code_->bytecode();
  CodeSpace& machine_code = code_->machine_code();
  const bool always = vm_.options().gc_stress;
  const bool move_bytecode = always || bytecode.WorthCompacting();
  const bool move_machine_code = always || machine_code.WorthCompacting();
  if (!move_bytecode && !move_machine_code) return;

  // A frame's type is told from its return address, so gather them all before any changes.
  std::vector<const std::byte**> bytecode_pointers;
  std::vector<const std::byte**> return_addresses;
  for (FrameIterator frame(vm_); !frame.done(); frame.Advance()) {
    if (frame.type() == FrameType::kInterpreted) {
      bytecode_pointers.push_back(&frame.slot<const std::byte*>(FrameLayout::kIdentity));
    } else if (frame.type() == FrameType::kJit) {
      return_addresses.push_back(&frame.return_address());
    }
  }
  const CodeMoveScope moving(*profiled_);
  if (move_bytecode) {
    bytecode.Compact(bytecode_pointers, [](CodeBlock& block) {
      static_cast<SharedFunction*>(block.owner)->bytecode_start = block.start;
    });
  }
  if (move_machine_code) {
    machine_code.Compact(return_addresses, [](CodeBlock& block) {
      auto* const code = static_cast<JitCode*>(block.owner);
      if (code->function->jit_code == code) code->function->entry = block.start;
    });
  }
}

void TraceFrames(Isolate& vm, Tracer& tracer) { vm.execution().TraceFrames(tracer); }

void CompactCode(Isolate& vm) { vm.execution().CompactCode(); }

}  // namespace tickvm::js
