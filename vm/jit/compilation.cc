#include "vm/jit/compilation.h"

#include "vm/code/trace_output.h"
#include "vm/heap/isolate.h"
#include "vm/jit/jit_tier.h"

namespace tickvm::js {

Compilation::Compilation(SharedFunction& info, Effort how_hard, Findings& so_far)
    : code(*NewNative<JitCode>(info.isolate(), &info)),
      findings(so_far),
      effort(how_hard),
      is_listed(info.isolate().extension<TraceOutput>().WantsCodeOf(info)),
      inlines(effort == Effort::kThorough && info.isolate().options().inlining &&
              info.register_count < VirtualObject::kFirstField),
      counts(effort == Effort::kQuick && findings.FlowOf(info).has_loops_or_calls()),
      leaves_out_unexplored(
          LeavesOutUnexplored(info.isolate().options().jit, effort, info.drop_count)),
      checks_caches_together(effort == Effort::kThorough &&
                             info.outdated_count < kMostTimesOutdated),
      masm(is_listed ? Assembler::Listing::kKeep : Assembler::Listing::kNone),
      context{masm,
              [this](Value constant) {
                PinnedOffset& word = constants_[constant.bits()];
                if (word == PinnedOffset{}) word = code.AddConstant(constant);
                return word;
              }},
      state(context) {
  if (counts) code.budget = BudgetOfQuickCode(info.bytecode->size);
  if (checks_caches_together) code.WatchCopiesTogether();
}

Compilation::~Compilation() = default;

InliningId Compilation::AddFrame(const CompiledFrame& frame) {
  code.frames.push_back(frame);
  return static_cast<InliningId>(code.frames.size() - 1);
}

JitTier& Compilation::NewTier(InliningId frame, JitTier* caller, const RegisterSet& outer_live) {
  return *tiers_.emplace_back(std::make_unique<JitTier>(*this, frame, caller, outer_live));
}

bool Compilation::NoteEscapes() {
  const size_t known = findings.escapes.size();
  for (const auto& [path, object] : virtual_objects) {
    if (object.escapes) findings.escapes.insert(path);
  }
  return findings.escapes.size() != known;
}

Condition Compilation::IsOutdated() const {
  return Equal(At(kIsolate, static_cast<int32_t>(OffsetOfPinned(&code.any_copy.shape)), Width::k32),
               0);
}

Memory Compilation::budget() const {
  return At(kIsolate, static_cast<int32_t>(OffsetOfPinned(&code.budget)), Width::k32);
}

}  // namespace tickvm::js
