// Unwind rules on 32-bit ARM: from EXIDX at calls, and elsewhere from the instructions.

#include "profiler/unwind/unwind_tables.h"

#include <sys/auxv.h>
#include <ucontext.h>

#include "platform/threads.h"
#include "profiler/unwind/arm32/exidx.h"
#include "profiler/unwind/arm32/follow_code.h"

namespace tickvm {
namespace {

// EXIDX marks the first function of a thread just as it marks any that was built without tables. So
// the C library's two are known by where they are.
bool IsInStartOfThread(Word pc) {
  constexpr Word kEntryPointSize = 48;
  return pc - getauxval(AT_ENTRY) < kEntryPointSize ||
         pc == signal_safe::PcOfCall(platform::ReturnAddressOfThreadRoutines());
}

class Arm32UnwindTables final : public UnwindTables {
 public:
  explicit Arm32UnwindTables(ImageReader image) : image_(image), exidx_(image) {}

  UnwindRule RuleAt(Word pc, Pause pause) override {
    Word next = pc | (pause == Pause::kInterruptedInThumb);
    if (pause == Pause::kInCall) {
      if (const auto opcodes = exidx_.OpcodesAt(pc)) {
        return arm32::RunExidxOpcodes(*opcodes, arm32::SymbolicFrame(pause));
      }
      if (IsInStartOfThread(pc)) return {.kind = UnwindRule::Kind::kOutermost};
      next = pc + 2;  // Undoes PcOfCall.
    }
    return arm32::FollowCodeToCaller(image_, exidx_, static_cast<arm32::CodePointer>(next), pause);
  }

 private:
  const ImageReader image_;
  arm32::Exidx exidx_;
};

}  // namespace

std::unique_ptr<UnwindTables> UnwindTables::Open(ImageReader image) {
  return std::make_unique<Arm32UnwindTables>(image);
}

UnwindRule RuleOutsideLibraries(Word) { return {.kind = UnwindRule::Kind::kNoLibrary}; }

const SignalContextLayout kSignalContextLayout{
    .pc = offsetof(mcontext_t, arm_pc),
    .sp = offsetof(mcontext_t, arm_sp),
    .fp = {offsetof(mcontext_t, arm_fp), offsetof(mcontext_t, arm_r7)},
    .link = offsetof(mcontext_t, arm_lr),
    .status = offsetof(mcontext_t, arm_cpsr),
    .thumb_bit = signal_safe::Registers::kThumbStatusBit};

}  // namespace tickvm
