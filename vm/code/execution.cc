#include "vm/code/execution.h"

#include <algorithm>
#include <utility>

#include "vm/code/activation.h"
#include "vm/code/code_spaces.h"
#include "vm/code/frames.h"
#include "vm/code/jit_code.h"
#include "vm/code/static_code.h"
#include "vm/code/upcalls.h"
#include "vm/heap/isolate.h"
#include "vm/heap/upcalls.h"

namespace tickvm::js {
namespace {

// Returns how many registers the frame has. The callee may be half moved, so the function is found
// from the frame's code instead.
uint32_t TraceRegisters(CodeSpaces& spaces, const FrameIterator& frame, Tracer& tracer) {
  uint32_t count = 0;
  RegisterSet valid = RegisterSet::All();
  if (frame.type() == FrameType::kJit) {
    JitCode* const code = frame.jit_code();
    const Site& site = frame.site();
    tracer.VisitPinned(code);
    count = code->frame(site.inlining).end();
    valid = site.live_registers;
    for (const Recovery& recovery : code->RecoveriesAt(site)) valid.Set(recovery.reg, false);
  } else {
    const std::byte* const current = frame.slot<const std::byte*>(FrameLayout::kIdentity);
    count = static_cast<SharedFunction*>(spaces.bytecode().Find(current).owner)->register_count;
  }
  for (uint32_t i = 0; i < count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (valid.Contains(reg)) tracer.Visit(frame.slot<Value>(FrameLayout::OffsetOf(reg)));
  }
  return count;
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

const ReturnPlace& Execution::PlaceOf(const std::byte* return_address) {
  ReturnPlace& place = recent_places_[AddressOf(return_address) % recent_places_.size()];
  if (place.address != return_address) {
    auto* const code = static_cast<JitCode*>(code_->machine_code().Find(return_address).owner);
    place = {return_address, code, &code->SiteAt(return_address)};
  }
  return place;
}

void Execution::ForEachFrame(absl::FunctionRef<bool(const FrameSummary&)> visit) {
  for (FrameIterator frame(vm_); !frame.done(); frame.Advance()) {
    if (frame.is_script()) {
      for (std::optional call = Activation(frame); call; call = call->InlinedIn()) {
        const FrameSummary summary{call->Read(FrameLayout::kCallee).As<JSFunction>(),
                                   call->Read(FrameLayout::kReceiver), call->source_offset(),
                                   IsConstructor(call->new_target())};
        if (!visit(summary)) return;
      }
    } else if (frame.type() == FrameType::kStub) {
      JSFunction* const function = frame.function();
      if (function == nullptr || !function->info->IsNative()) continue;
      const FrameSummary summary{function, frame.slot<Value>(FrameLayout::kReceiver), 0,
                                 IsConstructor(frame.slot<Value>(FrameLayout::kNewTarget))};
      if (!visit(summary)) return;
    }
  }
}

CallingFrame Execution::calling_frame() {
  FrameIterator frame(vm_);
  while (!frame.is_script()) frame.Advance();
  return Activation(frame).CalleeAndArguments();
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
    recent_places_ = {};
    machine_code.Compact(return_addresses, [](CodeBlock& block) {
      auto* const code = static_cast<JitCode*>(block.owner);
      if (code->function->jit_code == code) code->function->entry = block.start;
    });
  }
}

void TraceFrames(Isolate& vm, Tracer& tracer) { vm.execution().TraceFrames(tracer); }

void CompactCode(Isolate& vm) { vm.execution().CompactCode(); }

}  // namespace tickvm::js
