#include "profiler/unwind/arm32/exidx.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

namespace tickvm::arm32 {
namespace {

constexpr size_t kEntrySize = 8;
constexpr size_t kEntriesPerRun = 256;
constexpr uint32_t kCannotUnwind = 1;
constexpr uint32_t kCompactBit = 1u << 31;

// The target of the 31-bit signed offset that lies at `address`.
Word FollowOffset31(Word address, uint32_t word) {
  return address + (static_cast<int32_t>(word << 1) >> 1);
}

class OpcodeRunner {
 public:
  OpcodeRunner(std::span<const uint8_t> opcodes, SymbolicFrame frame)
      : rest_(opcodes), frame_(std::move(frame)) {}

  UnwindRule Run() {
    constexpr uint8_t kFinish = 0xb0;
    while (ok_ && !rest_.empty() && rest_[0] != kFinish) Step(Next());
    if (!ok_) return {};
    if (!(popped_ >> kPc & 1)) return frame_.RuleOfReturn(frame_[kLink]);
    if (!(popped_ >> kSp & 1)) return frame_.RuleOfReturn(frame_[kPc]);
    // Only the return from a signal handler restores both, from the kernel's record.
    const Symbolic pc = frame_[kPc];
    if (pc.form != Symbolic::Form::kLoaded || pc.base != kSp) return {};
    return {.cfa_offset = static_cast<int32_t>(pc.offset - offsetof(mcontext_t, arm_pc)),
            .kind = UnwindRule::Kind::kSignalFrame};
  }

 private:
  void Step(uint8_t op) {
    const uint32_t count = (op & 7) + 1;
    if (op < 0x40) return Skip(op * 4 + 4);
    if (op < 0x80) return Skip(-((op & 0x3f) * 4 + 4));
    if (op < 0x90) return Pop((op << 8 | Next()) << 4);  // Any of r4 to r15.
    if (op < 0xa0) return SetSp(static_cast<Register>(op & 15));
    if (op < 0xb0) return Pop(((1 << count) - 1) << 4 | (op & 8 ? 1 << kLink : 0));
    if (op == 0xb1) return Pop(NextListOfFour());  // Any of r0 to r3.
    if (op == 0xb2) return Skip(0x204 + NextUleb128() * 4);
    // The rest pop floating-point and coprocessor registers. Those saved by FSTMFDX have a word
    // more.
    if (op == 0xb3) return Skip(NextCount() * 8 + 4);
    if (op >= 0xb8 && op < 0xc0) return Skip(count * 8 + 4);
    if ((op >= 0xc0 && op < 0xc6) || (op >= 0xd0 && op < 0xd8)) return Skip(count * 8);
    if (op == 0xc6 || op == 0xc8 || op == 0xc9) return Skip(NextCount() * 8);
    if (op == 0xc7) return Skip(std::popcount(NextListOfFour()) * 4);
    ok_ = false;
  }

  void Skip(uint32_t bytes) { frame_[kSp] = frame_[kSp].Plus(bytes); }

  void SetSp(Register from) {
    ok_ &= from != kSp && from != kPc;
    frame_[kSp] = frame_[from];
  }

  // An empty list means that the frame refuses to be unwound.
  void Pop(RegisterList list) {
    ok_ &= list != 0;
    popped_ |= list;
    const Symbolic address = frame_[kSp];
    Skip(std::popcount(list) * 4);
    frame_.LoadAll(address, list);
  }

  uint8_t Next() {
    ok_ &= !rest_.empty();
    return ok_ ? std::exchange(rest_, rest_.subspan(1))[0] : 0;
  }

  uint32_t NextCount() { return (Next() & 15) + 1; }

  RegisterList NextListOfFour() {
    const uint8_t list = Next();
    ok_ &= list > 0 && list < 16;
    return list;
  }

  uint32_t NextUleb128() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
      const uint8_t byte = Next();
      value |= uint32_t{byte & 0x7fu} << shift;
      if (byte < 0x80) return value;
    }
    ok_ = false;
    return 0;
  }

  std::span<const uint8_t> rest_;
  SymbolicFrame frame_;
  RegisterList popped_ = 0;
  bool ok_ = true;
};

// Opcodes fill a word from its high end.
void AppendLowBytes(uint32_t word, int count, std::vector<uint8_t>& opcodes) {
  while (count-- > 0) opcodes.push_back(word >> count * 8);
}

}  // namespace

UnwindRule RunExidxOpcodes(std::span<const uint8_t> opcodes, SymbolicFrame frame) {
  return OpcodeRunner(opcodes, std::move(frame)).Run();
}

std::optional<std::vector<uint8_t>> Exidx::OpcodesAt(Word pc) {
  const std::optional<Entry> entry = FindEntry(pc);
  if (!entry) return std::nullopt;
  Word address = entry->address;
  std::optional<uint32_t> word = image_.At<uint32_t>(address);
  if (!word || word == kCannotUnwind) return std::nullopt;
  if (!(*word & kCompactBit)) {
    address = FollowOffset31(address, *word);
    word = image_.At<uint32_t>(address);
    if (!word) return std::nullopt;
  }

  std::vector<uint8_t> opcodes;
  uint8_t more_words = 0;
  if (!(*word & kCompactBit)) {
    // The generic model: a personality routine, and then, as all toolchains lay it out, a count.
    word = image_.At<uint32_t>(address += 4);
    if (!word) return std::nullopt;
    more_words = *word >> 24;
    AppendLowBytes(*word, 3, opcodes);
  } else if (const uint32_t model = (*word & ~kCompactBit) >> 24; model == 0) {
    AppendLowBytes(*word, 3, opcodes);
  } else if (model <= 2) {
    more_words = *word >> 16;
    AppendLowBytes(*word, 2, opcodes);
  } else {
    return std::nullopt;
  }
  while (more_words-- > 0) {
    word = image_.At<uint32_t>(address += 4);
    if (!word) return std::nullopt;
    AppendLowBytes(*word, 4, opcodes);
  }
  return opcodes;
}

template <typename Visit>
void Exidx::ForEachEntryOfRun(size_t run, Visit visit) const {
  const platform::ImageSegment& index = image_.layout().unwind_index;
  const size_t first = run * kEntriesPerRun;
  std::array<std::array<uint32_t, 2>, kEntriesPerRun> buffer;
  const std::span entries(buffer.data(), std::min(kEntriesPerRun, index.size / kEntrySize - first));
  Word address = index.start + first * kEntrySize;
  if (!image_.Read(address, std::as_writable_bytes(entries))) return;
  for (const std::array<uint32_t, 2>& words : entries) {
    visit(Entry{FollowOffset31(address, words[0]) & ~Word{1}, address + 4});
    address += kEntrySize;
  }
}

// An entry covers all up to the next function that has one.
std::optional<Exidx::Entry> Exidx::FindEntry(Word pc) {
  while (runs_.size() * kEntriesPerRun < image_.layout().unwind_index.size / kEntrySize) {
    Run run{.lowest = ~Word{0}, .highest = 0};
    ForEachEntryOfRun(runs_.size(), [&](Entry entry) {
      run = {std::min(run.lowest, entry.function), std::max(run.highest, entry.function)};
    });
    runs_.push_back(run);
  }

  // Some function starts here, at or before `pc`, so runs that end earlier do not matter.
  Word floor = 0;
  for (const Run& run : runs_) {
    if (run.lowest <= pc) floor = std::max(floor, run.highest <= pc ? run.highest : run.lowest);
  }
  std::optional<Entry> best;
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (runs_[i].lowest > pc || runs_[i].highest < floor) continue;
    ForEachEntryOfRun(i, [&](Entry entry) {
      if (entry.function <= pc && (!best || entry.function >= best->function)) best = entry;
    });
  }
  return best;
}

}  // namespace tickvm::arm32
