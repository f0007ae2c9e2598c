// Moves frames from JIT code to the interpreter, and drops code whose bets keep losing.

#include <algorithm>

#include "vm/code/activation.h"
#include "vm/code/jit_code.h"
#include "vm/code/upcalls.h"
#include "vm/jit/exit_report.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {
namespace {

// The next compilation bets more cautiously at the instructions that missed. One that is inlined in
// many functions may have lost the same bet in each, which counts once.
void NoteFailures(const JitCode& code) {
  for (const Site* const site : code.misses) {
    Bytecode& bytecode = *code.frame(site->inlining).function->bytecode;
    if (bytecode.FailuresAt(site->bytecode_offset) > site->failures) continue;
    std::vector<BytecodeOffset>& failed = bytecode.failed_assumptions;
    failed.insert(std::ranges::upper_bound(failed, site->bytecode_offset), site->bytecode_offset);
  }
}

void CountExit(JitCode& code, const Site& site) {
  SharedFunction& info = *code.function;
  // Code that was dropped already needs no count.
  if (!LostBet(site.kind) || info.jit_code != &code) return;
  if (site.kind == SiteKind::kMiss) code.misses.push_back(&site);
  if (site.kind == SiteKind::kOutdated) {
    ++info.outdated_count;
  } else if (++code.exit_count < ToleratedExits(info.bytecode->size, info.drop_count)) {
    return;
  }
  NoteFailures(code);
  info.drop_count += info.drop_count < UINT16_MAX ? 1 : 0;
  info.DropJitCode();
}

}  // namespace

Result<Value> LeaveJitCode(Isolate& vm, Arguments) {
  FrameIterator frame(vm);
  frame.Advance();
  JitCode& code = *frame.jit_code();
  const Site& site = frame.site();
  frame.ReplaceWithInterpreted(Activation(frame).ResumeInInterpreter());
  // The room that the code had for inlined calls now lies where the collector expects arguments.
  const auto end = static_cast<Register>(frame.function()->info->register_count);
  std::ranges::fill(frame.PushedBelow(FrameLayout::OffsetOf(end) + static_cast<int>(kWordSize)),
                    Value::Undefined());
  ReportExit(vm, frame, code, site);
  CountExit(code, site);
  return Value::Undefined();
}

}  // namespace tickvm::js
