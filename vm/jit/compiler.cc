#include "vm/jit/compiler.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <memory>

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/frame_rules.h"
#include "vm/code/function_source.h"
#include "vm/code/profiling.h"
#include "vm/code/tiering.h"
#include "vm/code/trace_output.h"
#include "vm/heap/isolate.h"
#include "vm/jit/compilation.h"
#include "vm/jit/jit_tier.h"

namespace tickvm::js {
namespace {

void EmitStackCheck(MacroAssembler& a, uint32_t register_count, CodeLabel prepare) {
  // The stack has this much to spare below its limit, and far more. Inlined calls fit in it too.
  constexpr uint32_t kUncheckedBytes = RegisterSet::kTracked * kStackBytesPerRegister;
  const uint32_t bytes = register_count * kStackBytesPerRegister;
  if (bytes > kUncheckedBytes) a.Subtract(kScratch, kStack, bytes);
  a.JumpIf(Below(bytes > kUncheckedBytes ? kScratch : kStack, VM_ISOLATE_FIELD(stack_limit)),
           prepare);
}

// The parameters are loaded twice over: as if all had been passed, and out of line with care.
void EmitParameters(MacroAssembler& a, FrameState& state, uint32_t count, const RegisterSet& live) {
  std::vector<Binding> places;
  for (uint32_t i = 0; i < count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (!live.Contains(reg)) continue;
    const bool has_room = places.size() + 1 < kValueRegisters.size();
    if (has_room) state.DefineWord(reg, Types::kInitialized, false);
    places.push_back(state.Peek(reg));
  }
  if (places.empty()) return;

  const auto load_all = [&a, places](bool may_be_missing) {
    for (const Binding& place : places) {
      const auto index = static_cast<int32_t>(place.reg);
      const Reg to = place.dirty ? kValueRegisters[place.word_reg] : kScratch;
      const CodeLabel loaded = a.NewNearLabel();
      if (may_be_missing) {
        a.LoadValue(to, Value::Undefined());
        a.JumpIf(BelowOrEqual(kArgumentCount.low32(), index), loaded);
      }
      a.Move(to, FrameSlot(FrameLayout::kFirstArgument).Indexed(index, kWordShift));
      a.Bind(loaded);
      if (!place.dirty) a.Store(FrameSlot(FrameLayout::OffsetOf(place.reg)), to);
    }
  };
  const CodeLabel all_loaded = a.NewLabel();
  const Condition some_are_missing = BelowOrEqual(kArgumentCount.low32(), places.back().reg);
  a.JumpIf(some_are_missing, a.Defer([&a, load_all, all_loaded] {
    load_all(true);
    a.Jump(all_loaded);
  }));
  load_all(false);
  a.Bind(all_loaded);
}

void EmitPrologue(Compilation& compilation) {
  MacroAssembler& a = compilation.masm;
  FrameState& state = compilation.state;
  const SharedFunction& info = *compilation.code.function;
  const RegisterSet& live = compilation.findings.FlowOf(info).nodes().front().live_before;
  a.SetPosition(info.bytecode->SourceOffsetOf({}), InliningId::kNone);
  if (compilation.is_listed) a.Annotate("         prologue");
  a.SetFrame(FrameLink::kFrameless, FrameRole::kJit);
  const CodeLabel prepare = a.Defer([&a] { a.Jump(StubSlot(Stub::kPrepareCall)); });
  EmitStackCheck(a, info.register_count, prepare);
  if (compilation.counts) {
    a.Update(IntOp::kSubtract, compilation.budget(), kCallCost);
    a.JumpIf(Less(compilation.budget(), 0), prepare);
  }
  a.LinkFrame();
  // The identity slot and the registers are left unwritten until they are needed.
  a.PushAligned({kCallee, kArgumentCount, kNewTarget}, 1 + compilation.reserved_registers());
  EmitParameters(a, state, info.parameter_count, live);
  for (uint32_t i = info.parameter_count; i < info.register_count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (!live.Contains(reg)) continue;
    state.DefineConstant(reg, Value::Undefined());
    state.KeepOnly(live);
  }
}

JitCode* Install(Compilation& compilation) {
  JitCode& code = compilation.code;
  Isolate& vm = code.isolate();
  MacroAssembler& masm = compilation.masm;
  const std::span<const std::byte> bytes = masm.Finish();
  VM_CHECK(!compilation.NoteEscapes());
  if (bytes.empty()) return nullptr;
  if (compilation.is_listed) {
    const SharedFunction& info = *code.function;
    vm.extension<TraceOutput>().Print(
        absl::StrCat("--- machine code of ", NameAndPlace(info, info.source->position()), " (",
                     compilation.effort == Effort::kThorough ? "thorough, " : "quick, ",
                     bytes.size(), " bytes)\n", std::string(masm.listing())));
  }
  code.sites.shrink_to_fit();
  code.recoveries.shrink_to_fit();
  code.block = vm.execution().code().machine_code().Add(&code, bytes,
                                                        RuleOfEachByte(masm.marks(), bytes.size()),
                                                        DescribeJitCode(code, masm.marks()));
  return code.block != nullptr ? &code : nullptr;
}

}  // namespace

JitCode* CompileToMachineCode(SharedFunction& info, Effort effort) {
  Findings findings;
  for (int pass = 1;; ++pass) {
    Compilation compilation(info, effort, findings);
    EmitPrologue(compilation);
    compilation.NewTier(InliningId::kNone, nullptr, {}).CompileBody();
    if (!compilation.NoteEscapes() && (!compilation.is_unsettled || pass >= kMostPasses)) {
      return Install(compilation);
    }
    findings.has_given_up_on_objects = pass > kMostPasses;
    compilation.code.Abandon();
  }
}

}  // namespace tickvm::js
