// Unwind rules on arm64: from .eh_frame, and for the PLT and the return from a signal handler,
// which have none there, from their instructions.

#include "profiler/unwind/unwind_tables.h"

#include <signal.h>
#include <ucontext.h>

#include <array>

#include "platform/loaded_images.h"
#include "profiler/unwind/eh_frame.h"

namespace tickvm {
namespace {

using signal_safe::Registers;

constexpr DwarfRegisters kArm64Registers{.sp = Registers::kSp, .fp = Registers::kFp};
constexpr Word kInstructionSize = 4;

// The kernel's `mov x8, #__NR_rt_sigreturn; svc #0`. A handler returns to its start, so the pc of
// that frame is just before it.
bool IsInSignalReturn(Word pc) {
  constexpr std::array<uint32_t, 2> kSignalReturn = {0xd2801168, 0xd4000001};
  const auto is_at = [&](Word address) {
    std::array<uint32_t, 2> code;
    return platform::CopyFromMemory(address, std::as_writable_bytes(std::span(code))) &&
           code == kSignalReturn;
  };
  return pc % kInstructionSize != 0 ? is_at(pc + 1) : is_at(pc) || is_at(pc - kInstructionSize);
}

// A PLT entry or a linker's veneer only computes an address in x16 and x17, and jumps to it.
bool IsLinkerInstruction(uint32_t instruction) {
  const bool writes_x16_or_x17 = (instruction & 0x1e) == 16;
  const bool is_adrp = (instruction & 0x9f000000) == 0x90000000;
  const bool is_load = (instruction & 0xffc00000) == 0xf9400000;
  const bool is_add = (instruction & 0xffc00000) == 0x91000000;
  const bool is_hint = (instruction & 0xfffff01f) == 0xd503201f;  // Such as bti and autia1716.
  return is_hint || (writes_x16_or_x17 && (is_adrp || is_load || is_add));
}

UnwindRule RuleInPlt(const ImageReader& image, Word pc) {
  constexpr Word kLongestEntry = 6 * kInstructionSize;
  constexpr uint32_t kJumpToX16 = 0xd61f0200;
  constexpr uint32_t kJumpToX17 = 0xd61f0220;
  constexpr uint32_t kPushX16AndLink = 0xa9bf7bf0;  // Begins the first entry.
  // The instruction that ends the run of linker's instructions from `address` in one direction.
  const auto end_of_run = [&](Word address, Word step) -> uint32_t {
    for (Word length = 0; length < kLongestEntry; length += kInstructionSize, address += step) {
      const uint32_t instruction = image.At<uint32_t>(address).value_or(0);
      if (!IsLinkerInstruction(instruction)) return instruction;
    }
    return 0;
  };
  if (pc % kInstructionSize != 0) return {};
  const uint32_t last = end_of_run(pc, kInstructionSize);
  if (last != kJumpToX16 && last != kJumpToX17 && last != kPushX16AndLink) return {};
  const bool has_pushed = end_of_run(pc - kInstructionSize, -kInstructionSize) == kPushX16AndLink;
  return UnwindRule::Of(UnwindRule::Kind::kFromSp, has_pushed ? 16 : 0, std::nullopt);
}

class Arm64UnwindTables final : public UnwindTables {
 public:
  explicit Arm64UnwindTables(ImageReader image) : image_(image) {}

  UnwindRule RuleAt(Word pc, Pause) override {
    const std::optional<CallFrameRow> row = FindCallFrameRow(image_, pc, kArm64Registers);
    if (row && row->rule.kind != UnwindRule::Kind::kSignalFrame) return row->rule;
    const UnwindRule kernels = RuleOutsideLibraries(pc);
    return kernels.kind == UnwindRule::Kind::kSignalFrame ? kernels : RuleInPlt(image_, pc);
  }

 private:
  const ImageReader image_;
};

constexpr size_t OffsetOfRegister(int number) {
  return offsetof(mcontext_t, regs) + number * sizeof(Word);
}

}  // namespace

std::unique_ptr<UnwindTables> UnwindTables::Open(ImageReader image) {
  return std::make_unique<Arm64UnwindTables>(image);
}

UnwindRule RuleOutsideLibraries(Word pc) {
  if (!IsInSignalReturn(pc)) return {.kind = UnwindRule::Kind::kNoLibrary};
  return {.cfa_offset = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext),
          .kind = UnwindRule::Kind::kSignalFrame};
}

const SignalContextLayout kSignalContextLayout{.pc = offsetof(mcontext_t, pc),
                                               .sp = offsetof(mcontext_t, sp),
                                               .fp = {OffsetOfRegister(Registers::kFp)},
                                               .link = OffsetOfRegister(Registers::kLink)};

}  // namespace tickvm
