// Moves frames from JIT code to the interpreter, and drops code whose bets keep losing.

#include <algorithm>

#include "vm/code/frames.h"
#include "vm/code/jit_code.h"
#include "vm/code/stubs.h"
#include "vm/code/upcalls.h"
#include "vm/jit/exit_report.h"
#include "vm/jit/tier_policy.h"

namespace tickvm::js {
namespace {

void CountExit(JitCode& code, const Site& site) {
  SharedFunction& info = *code.function;
  // A postponement is no fault of the code, and code that was dropped already needs no count.
  if (site.kind == SiteKind::kPostponement || info.jit_code != &code) return;
  if (site.kind == SiteKind::kMiss) code.misses.insert(site.bytecode_offset);
  if (++code.exit_count < ToleratedExits(info.bytecode->size, info.compilation_count)) return;
  // The next compilation bets more cautiously at the instructions that missed.
  std::vector<BytecodeOffset>& failed = info.bytecode->failed_assumptions;
  std::ranges::inplace_merge(failed,
                             failed.insert(failed.end(), code.misses.begin(), code.misses.end()));
  info.jit_code = nullptr;
  StartInterpreting(info);
}

}  // namespace

Result<Value> LeaveJitCode(Isolate& vm, Arguments) {
  FrameIterator frame(vm);
  frame.Advance();
  JitCode& code = *frame.jit_code();
  const Site& site = code.SiteAt(frame.return_address());
  frame.ResumeInInterpreter(site.bytecode_offset);
  // Once the return address changes, a sample reads the identity slot, so that must be filled
  // first.
  internal::SignalFence();
  frame.return_address() = StubAddress(vm, Stub::kResume);
  ReportExit(vm, frame, code, site);
  CountExit(code, site);
  return Value::Undefined();
}

}  // namespace tickvm::js
