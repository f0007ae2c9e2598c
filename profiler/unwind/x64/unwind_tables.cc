// Unwind rules on x86-64: from .eh_frame, and for the PLT from its instructions.

#include "profiler/unwind/unwind_tables.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "profiler/unwind/eh_frame.h"

namespace tickvm {
namespace {

constexpr DwarfRegisters kX64Registers{.sp = 7, .fp = 6};

enum class PltStep : uint8_t {
  kNothing,
  kPushIndex,
  kPushLibrary,
  kJumpToTarget,
  kJumpToFirstEntry
};

struct PltInstruction {
  std::string_view opcode;
  size_t size;
  PltStep step;
};

// All that the entries of GNU ld, gold, lld and mold are made of.
constexpr PltInstruction kPltInstructions[] = {
    {"\xff\x25", 6, PltStep::kJumpToTarget},      // jmp [rip + n]
    {"\xf2\xff\x25", 7, PltStep::kJumpToTarget},  // bnd jmp [rip + n]
    {"\x68", 5, PltStep::kPushIndex},             // push n
    {"\xff\x35", 6, PltStep::kPushLibrary},       // push [rip + n]
    {"\xe9", 5, PltStep::kJumpToFirstEntry},      // jmp
    {"\xf2\xe9", 6, PltStep::kJumpToFirstEntry},  // bnd jmp
    {"\xf3\x0f\x1e\xfa", 4, PltStep::kNothing},   // endbr64
    {"\x41\xbb", 6, PltStep::kNothing},           // mov r11d, n
    {"\x66\x90", 2, PltStep::kNothing},           // nop
};

// Some linkers write no call frame information for the PLT, and the others an expression. Decodes
// the entry from its start to the first jump at or after `pc`, counting what is pushed before `pc`.
UnwindRule RuleInPlt(const ImageReader& image, Word pc) {
  using Entry = std::array<char, 16>;
  const size_t pc_offset = pc % sizeof(Entry);
  const std::optional<Entry> entry = image.At<Entry>(pc - pc_offset);
  if (!entry) return {};
  int pushed_words = 0;
  bool has_pushed_index = false;
  for (size_t offset = 0; offset < entry->size();) {
    const std::string_view rest(entry->data() + offset, entry->size() - offset);
    const auto* const instruction = std::ranges::find_if(
        kPltInstructions, [&](const PltInstruction& i) { return rest.starts_with(i.opcode); });
    if (instruction == std::end(kPltInstructions)) break;
    const PltStep step = instruction->step;
    if (step == PltStep::kJumpToFirstEntry && !has_pushed_index) break;
    has_pushed_index |= step == PltStep::kPushIndex;
    // The first entry is reached with the index pushed.
    if (step == PltStep::kPushLibrary) ++pushed_words;
    if (offset < pc_offset) {
      pushed_words += step == PltStep::kPushIndex || step == PltStep::kPushLibrary;
    } else if (step == PltStep::kJumpToTarget || step == PltStep::kJumpToFirstEntry) {
      return UnwindRule::Of(UnwindRule::Kind::kFromSp, 8 + 8 * int64_t{pushed_words}, -8);
    }
    offset += instruction->size;
  }
  return {};
}

// The operand of the first `sub rsp, n` in `code`.
size_t FirstStackReservation(std::string_view code) {
  const size_t byte_form = code.find("\x48\x83\xec");
  const size_t word_form = code.find("\x48\x81\xec");
  const size_t at = std::min(byte_form, word_form);
  if (at == std::string_view::npos) return 0;
  uint32_t size = 0;
  code.copy(reinterpret_cast<char*>(&size), at == byte_form ? 1 : sizeof size, at + 3);
  return size;
}

class X64UnwindTables final : public UnwindTables {
 public:
  explicit X64UnwindTables(ImageReader image) : image_(image) {}

  UnwindRule RuleAt(Word pc, Pause) override {
    const std::optional<CallFrameRow> row = FindCallFrameRow(image_, pc, kX64Registers);
    if (!row || row->rule.kind == UnwindRule::Kind::kMissing) return RuleInPlt(image_, pc);
    UnwindRule rule = row->rule;
    if (rule.kind == UnwindRule::Kind::kSignalFrame) {
      rule.cfa_offset = offsetof(ucontext_t, uc_mcontext);
    }
    return rule;
  }

  size_t GuessLocalsSize(Word pc) override {
    const std::optional<CallFrameRow> row = FindCallFrameRow(image_, pc, kX64Registers);
    if (!row) return 0;
    std::array<char, 96> buffer;
    const std::span prologue(buffer.data(), std::min(pc - row->function_start, buffer.size()));
    if (!image_.Read(row->function_start, std::as_writable_bytes(prologue))) return 0;
    return FirstStackReservation({prologue.data(), prologue.size()});
  }

 private:
  const ImageReader image_;
};

}  // namespace

std::unique_ptr<UnwindTables> UnwindTables::Open(ImageReader image) {
  return std::make_unique<X64UnwindTables>(image);
}

UnwindRule RuleOutsideLibraries(Word) { return {.kind = UnwindRule::Kind::kNoLibrary}; }

const SignalContextLayout kSignalContextLayout{.pc = REG_RIP * sizeof(greg_t),
                                               .sp = REG_RSP * sizeof(greg_t),
                                               .fp = {REG_RBP * sizeof(greg_t)}};

}  // namespace tickvm
