#include "vm/jit/baseline_compiler.h"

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
#include "vm/codegen/emitter.h"
#include "vm/compiler/bytecode_text.h"
#include "vm/heap/isolate.h"
#include "vm/jit/jit_tier.h"

namespace tickvm::js {
namespace {

// So many compilations leave out the code that has never run.
constexpr uint16_t kPartialCompilations = 2;

void EmitStackCheck(MacroAssembler& a, uint32_t register_count) {
  // The stack has this much to spare below its limit, and far more.
  constexpr uint32_t kUncheckedBytes = 4096;
  const uint32_t bytes = register_count * kStackBytesPerRegister;
  if (bytes > kUncheckedBytes) a.Subtract(kScratch, kStack, bytes);
  a.JumpIf(Below(bytes > kUncheckedBytes ? kScratch : kStack, VM_ISOLATE_FIELD(stack_limit)),
           a.Defer([&a] { a.Jump(StubSlot(Stub::kPrepareCall)); }));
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

void EmitPrologue(MacroAssembler& a, FrameState& state, const SharedFunction& info,
                  const RegisterSet& live) {
  a.SetFrame(FrameLink::kFrameless, FrameRole::kJit);
  EmitStackCheck(a, info.register_count);
  a.LinkFrame();
  // The identity slot and the registers are left unwritten until they are needed.
  a.PushAligned({kCallee, kArgumentCount, kNewTarget}, 1 + info.register_count);
  EmitParameters(a, state, info.parameter_count, live);
  for (uint32_t i = info.parameter_count; i < info.register_count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (!live.Contains(reg)) continue;
    state.DefineConstant(reg, Value::Undefined());
    state.KeepOnly(live);
  }
}

std::shared_ptr<std::vector<SourcePosition>> PositionsOf(const MacroAssembler& masm) {
  auto positions = std::make_shared<std::vector<SourcePosition>>();
  positions->reserve(masm.marks().size());
  for (const CodeMark& mark : masm.marks()) {
    positions->push_back({mark.code_offset, mark.source_offset});
  }
  return positions;
}

}  // namespace

JitCode* CompileToMachineCode(Isolate& vm, SharedFunction& info) {
  auto* const code = NewNative<JitCode>(vm, &info);
  const Flow flow(info);
  const TraceOutput& trace = vm.extension<TraceOutput>();
  const bool is_listed = trace.WantsCodeOf(info);
  MacroAssembler masm(is_listed ? Assembler::Listing::kKeep : Assembler::Listing::kNone);
  FrameState state(masm);
  JitTier tier(masm, flow, state, *code);
  Emitter emitter(masm, tier);
  const bool partial =
      info.compilation_count < kPartialCompilations && vm.options().jit != JitMode::kAlways;

  const std::vector<SourcePosition>& positions = *info.bytecode->positions;
  auto position = positions.begin();
  masm.SetPosition(position->source_offset);
  if (is_listed) masm.Annotate("         prologue");
  EmitPrologue(masm, state, info, flow.nodes().front().live_before);
  for (size_t i = 0; i < flow.nodes().size(); ++i) {
    const FlowNode& node = flow.nodes()[i];
    if (!tier.Begin(i)) continue;
    for (;
         position != positions.end() && position->code_offset <= static_cast<uint32_t>(node.offset);
         ++position) {
      masm.SetPosition(position->source_offset);
    }
    if (is_listed) masm.Annotate(InstructionText(info, node.offset));
    if (partial && tier.IsUnexplored()) {
      tier.LeaveHere(SiteKind::kUnexplored);
    } else {
      emitter.Emit(node.instruction.opcode());
      tier.End();
    }
  }
  const std::span<const std::byte> bytes = masm.Finish();
  if (bytes.empty()) return nullptr;
  if (is_listed) {
    trace.Print(absl::StrCat("--- machine code of ", NameAndPlace(info, info.source->position()),
                             " (compilation ", info.compilation_count + 1, ", ", bytes.size(),
                             " bytes)\n", std::string(masm.listing())));
  }

  code->sites.shrink_to_fit();
  code->block = vm.execution().code().machine_code().Add(
      code, bytes, RuleOfEachByte(masm.marks(), bytes.size()),
      DescribeCode(info, CodeKind::kBaseline, PositionsOf(masm)));
  return code->block != nullptr ? code : nullptr;
}

}  // namespace tickvm::js
