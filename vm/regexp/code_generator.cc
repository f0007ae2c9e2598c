#include "vm/regexp/code_generator.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "vm/regexp/char_classes.h"
#include "vm/regexp/machine_code.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {
namespace {

using js::At, js::CodeLabel, js::Condition, js::kCppArguments, js::kVectorBytes, js::Memory,
    js::Reg, js::Width;

// The first three arrive there as arguments.
constexpr Reg kRegisters = kCppArguments[0];
constexpr Reg kSubject = kCppArguments[1];
constexpr Reg kLength = kCppArguments[2];
constexpr Reg kPosition = kCppArguments[4];
constexpr Reg kStackTop = kCppArguments[5];
// Temporaries: a character, a second position, and two more.
constexpr Reg kCharacter = js::kResult;
constexpr Reg kCharacter32 = kCharacter.low32();
constexpr Reg kOtherPosition = kCppArguments[3];
constexpr Reg kTemporary = js::kFreeInCppCallee[0];
constexpr Reg kSecondTemporary = js::kFreeInCppCallee[1];

// What there is no machine register for. These words follow the program's own registers.
enum class Spilled {
  kStackBase,
  kStackEnd,
  kInterruptWord,
  kInterruptMask,
  kCaseTable,
  kCaptureEnd
};
static_assert(MachineCode::kExtraRegisters >= 2 * (static_cast<int>(Spilled::kCaptureEnd) + 1) + 1);

constexpr int32_t kEntrySize = sizeof(BacktrackEntry);

class CodeGenerator {
 public:
  CodeGenerator(const Program& program, js::Assembler& assembler)
      : program_(program),
        unit_(program.encoding == Encoding::kUtf16 ? Width::k16 : Width::k8),
        max_unit_(MaxUnit(program.encoding)),
        a_(assembler) {}

  void Run() {
    std::vector<std::pair<int32_t, CodeLabel>> bindings;
    for (const int32_t index : program_.labels) {
      bindings.emplace_back(index, labels_.emplace_back(a_.NewLabel()));
    }
    std::sort(bindings.begin(), bindings.end(), [](auto& l, auto& r) { return l.first > r.first; });

    Prologue();
    for (int32_t index = 0; const Instruction& step : program_.code) {
      for (; !bindings.empty() && bindings.back().first == index; bindings.pop_back()) {
        a_.Bind(bindings.back().second);
      }
      Generate(step);
      ++index;
    }
    a_.EmitDeferred();
  }

 private:
  static Memory Slot(Register reg) {
    return At(kRegisters, static_cast<int32_t>(reg) * 4, Width::k32);
  }
  Memory Slot(Spilled word) const {
    return At(kRegisters).Indexed((program_.register_count + 1) / 2 + static_cast<int>(word), 3);
  }
  static Memory EntryField(int32_t offset) { return At(kStackTop, offset, Width::k32); }
  Memory UnitAt(Reg index, int32_t offset = 0) const {
    const int shift = static_cast<int>(unit_);
    return At(kSubject, 0, unit_).Indexed(offset, shift).Indexed(index, shift);
  }
  template <typename T>
  void LoadTable(Reg to, const std::vector<T>& values) {
    a_.LoadAddress(to, a_.Data(std::as_bytes(std::span(values))));
  }

  void Prologue() {
    constexpr Reg kFirstPosition = kCppArguments[3], kWorkspace = kCppArguments[4];
    const auto spill = [this](Spilled to, const Memory& from) {
      a_.Move(kStackTop, from);
      a_.Store(Slot(to), kStackTop);
    };
    spill(Spilled::kStackEnd, At(kWorkspace, offsetof(Workspace, stack_end)));
    spill(Spilled::kInterruptWord, At(kWorkspace, offsetof(Workspace, interrupt.word)));
    spill(Spilled::kInterruptMask, At(kWorkspace, offsetof(Workspace, interrupt.mask), Width::k32));
    // Last, since the stack's top starts there.
    spill(Spilled::kStackBase, At(kWorkspace, offsetof(Workspace, stack)));
    a_.Move(kPosition, kFirstPosition);
  }

  void Exit(Outcome outcome) {
    a_.Move(js::kCppResults[0].low32(), outcome);
    a_.Return();
  }

  void Generate(const Instruction& step) {
    const CodeLabel target = labels_[static_cast<size_t>(step.target)];
    switch (step.op) {
      case Op::kRequire:
        return a_.JumpIf(IsOutside(step.value), target);
      case Op::kForbid:
        return a_.JumpIf(Not(IsOutside(step.value)), target);
      case Op::kTest:
        return TestUnit({step.set, step.value}, target);
      case Op::kAdvance:
        return a_.Add(kPosition, kPosition, step.value);
      case Op::kCodePoint:
        return ConsumeCodePoint(program_[step.set], step.value, target);
      case Op::kBackreference:
        return ConsumeCapture(step, target);
      case Op::kFind:
        return Find(program_.searches[step.value]);
      case Op::kJump:
        return a_.Jump(target);
      case Op::kJumpIfInsidePair:
        return JumpIfInsidePair(kPosition, target);
      case Op::kJumpIfAt:
        return a_.JumpIf(Equal(Slot(step.reg), kPosition), target);
      case Op::kJumpIfLess:
        return a_.JumpIf(Less(Slot(step.reg), step.value), target);
      case Op::kSavePosition:
        return a_.Store(Slot(step.reg), kPosition);
      case Op::kLoadPosition:
        return a_.Move(kPosition, Slot(step.reg));
      case Op::kSet:
        return a_.Store(Slot(step.reg), step.value);
      case Op::kIncrement:
        return a_.Update(js::IntOp::kAdd, Slot(step.reg), 1);
      case Op::kPush:
        Push(step.reg, target);
        return Poll();
      case Op::kPoll:
        return Poll();
      case Op::kPop:
        return Pop(step.reg);
      case Op::kBacktrack:
        return a_.Jump(At(kStackTop, -kEntrySize));
      case Op::kMarkStack:
        a_.Subtract(kTemporary, kStackTop, Slot(Spilled::kStackBase));
        return a_.Store(Slot(step.reg), kTemporary);
      case Op::kCutStack:
        a_.Move(kStackTop, Slot(step.reg));
        return a_.Add(kStackTop, kStackTop, Slot(Spilled::kStackBase));
      case Op::kExit:
        return Exit(static_cast<Outcome>(step.value));
    }
  }

  void Poll() {
    a_.Move(kCharacter, Slot(Spilled::kInterruptWord));
    a_.Move(kCharacter, At(kCharacter, 0, Width::k32));
    a_.JumpIf(AnyBits(Slot(Spilled::kInterruptMask).As(Width::k32), kCharacter), interrupted_);
  }

  void Push(Register reg, CodeLabel handler) {
    a_.JumpIf(AboveOrEqual(kStackTop, Slot(Spilled::kStackEnd)), overflow_);
    a_.LoadAddress(kCharacter, handler);
    a_.Store(At(kStackTop, offsetof(BacktrackEntry, resume)), kCharacter);
    a_.Store(EntryField(offsetof(BacktrackEntry, position)), kPosition);
    if (reg != Register::kNone) {
      a_.Move(kCharacter, Slot(reg));
      a_.Store(EntryField(offsetof(BacktrackEntry, value)), kCharacter);
    }
    a_.Add(kStackTop, kStackTop, kEntrySize);
  }

  void Pop(Register reg) {
    a_.Subtract(kStackTop, kStackTop, kEntrySize);
    a_.Move(kPosition, EntryField(offsetof(BacktrackEntry, position)));
    if (reg != Register::kNone) {
      a_.Move(kCharacter, EntryField(offsetof(BacktrackEntry, value)));
      a_.Store(Slot(reg), kCharacter);
    }
  }

  // Whether position + distance lies outside the subject. Changes kCharacter.
  Condition IsOutside(int32_t distance) {
    if (distance < 0) return Less(kPosition, -distance);
    if (distance == 1) return GreaterOrEqual(kPosition, kLength);
    a_.Add(kCharacter, kPosition, distance);
    return Greater(kCharacter, kLength);
  }

  void TestUnit(Probe probe, CodeLabel otherwise) {
    a_.Move(kCharacter, UnitAt(kPosition, probe.offset));
    TestCharacter(program_[probe.set], max_unit_, otherwise);
  }

  // kCharacter is at most `max`. Keeps kOtherPosition.
  void TestCharacter(const CharSet& any_set, char32_t max, CodeLabel otherwise) {
    const CharSet set = any_set.Within({0, max});
    const CharSet others = set.Complement(max);
    const std::span<const CharRange> ranges = set.ranges();
    if (others.empty()) return;
    if (set.empty()) {
      a_.Jump(otherwise);
    } else if (ranges.size() == 1) {
      a_.JumpIf(Not(IsInRange(ranges[0])), otherwise);
    } else if (others.ranges().size() == 1) {
      a_.JumpIf(IsInRange(others.ranges()[0]), otherwise);
    } else if (IsPairOneBitApart(ranges)) {
      a_.Or(kCharacter32, kCharacter, ranges[0].first ^ ranges[1].first);
      a_.JumpIf(NotEqual(kCharacter32, ranges[1].first), otherwise);
    } else {
      TestWithTable(set, max, otherwise);
    }
  }

  // As the two cases of most letters are.
  static bool IsPairOneBitApart(std::span<const CharRange> ranges) {
    return ranges.size() == 2 && ranges[0].first == ranges[0].last &&
           ranges[1].first == ranges[1].last &&
           std::has_single_bit(ranges[0].first ^ ranges[1].first);
  }

  // Of kCharacter, which it changes.
  Condition IsInRange(CharRange range) {
    if (range.first == range.last) return Equal(kCharacter32, range.first);
    a_.Subtract(kCharacter32, kCharacter, range.first);
    return BelowOrEqual(kCharacter32, range.last - range.first);
  }

  void TestWithTable(const CharSet& set, char32_t max, CodeLabel otherwise) {
    const CodeLabel pass = a_.NewLabel();
    if (max > kMaxLatin1) {
      a_.JumpIf(Above(kCharacter32, kMaxLatin1), a_.Defer([=, this] {
        TestWithBinarySearch(set.Within({kMaxLatin1 + 1, max}), otherwise);
        a_.Jump(pass);
      }));
    }
    std::vector<uint8_t> table(kMaxLatin1 + 1);
    const CharSet narrow = set.Within({0, kMaxLatin1});
    for (const CharRange range : narrow.ranges()) {
      std::fill(table.begin() + range.first, table.begin() + range.last + 1, 1);
    }
    LoadTable(kTemporary, table);
    a_.JumpIf(Equal(At(kTemporary, 0, Width::k8).Indexed(kCharacter, 0), 0), otherwise);
    a_.Bind(pass);
  }

  // A character is in the set if an odd number of its ranges' edges lie at or below it. The table
  // is aligned, so one bit of the address where the search ends tells that.
  void TestWithBinarySearch(const CharSet& set, CodeLabel otherwise) {
    constexpr int32_t kEdgeSize = sizeof(char32_t);
    std::vector<char32_t> edges;
    for (const CharRange range : set.ranges()) {
      edges.insert(edges.end(), {range.first, range.last + 1});
    }
    edges.resize(std::bit_ceil(edges.size() + 1), kMaxCodePoint + 1);
    LoadTable(kTemporary, edges);
    for (auto stride = static_cast<int32_t>(edges.size() / 2); stride > 0; stride /= 2) {
      a_.Add(kSecondTemporary, kTemporary, stride * kEdgeSize);
      a_.MoveIf(AboveOrEqual(kCharacter32, At(kSecondTemporary, -kEdgeSize, Width::k32)),
                kTemporary, kSecondTemporary);
    }
    a_.JumpIf(NoBits(kTemporary, kEdgeSize), otherwise);
  }

  // Changes only kTemporary. Reads both units at once, the lead in the lower half.
  void JumpIfInsidePair(Reg position, CodeLabel target) {
    constexpr Reg kPair = kTemporary.low32();
    const CodeLabel done = a_.NewNearLabel();
    a_.JumpIf(Equal(position, 0), done);
    a_.JumpIf(GreaterOrEqual(position, kLength), done);
    a_.And(kPair, UnitAt(position, -1).As(Width::k32), static_cast<int32_t>(0xFC00'FC00));
    a_.JumpIf(Equal(kPair, static_cast<int32_t>(0xDC00'D800)), target);
    a_.Bind(done);
  }

  void ConsumeCodePoint(const CharSet& set, int32_t direction, CodeLabel otherwise) {
    const CodeLabel decoded = a_.NewLabel();
    a_.JumpIf(IsOutside(direction), otherwise);
    a_.Add(kOtherPosition, kPosition, direction);
    a_.Move(kCharacter, UnitAt(kPosition, std::min(direction, 0)));
    JumpIfInsidePair(kOtherPosition, a_.Defer([=, this] {
      a_.Move(kCharacter, UnitAt(kOtherPosition, -1));
      a_.Move(kTemporary, UnitAt(kOtherPosition));
      a_.ShiftLeft(kCharacter32, kCharacter, 10);
      a_.LoadAddress(kCharacter32, At(kCharacter, -U16_SURROGATE_OFFSET).Indexed(kTemporary, 0));
      a_.Add(kOtherPosition, kOtherPosition, direction);
      a_.Jump(decoded);
    }));
    a_.Bind(decoded);
    TestCharacter(set, kMaxCodePoint, otherwise);
    a_.Move(kPosition, kOtherPosition);
  }

  // Leaves the position anywhere on failure, which handlers never read.
  void ConsumeCapture(const Instruction& step, CodeLabel otherwise) {
    constexpr Reg kInCapture = kTemporary, kCaptureEnd = kSecondTemporary;
    constexpr Reg kCaptureLength = kOtherPosition, kNewPosition = kCharacter;
    const bool forwards = step.value > 0;
    const CodeLabel compare = a_.NewLabel();
    const CodeLabel done = a_.NewLabel();
    a_.SignExtend(kInCapture, Slot(step.reg));
    a_.SignExtend(kCaptureEnd, Slot(step.reg).Plus(sizeof(int32_t)));
    a_.JumpIf(Less(kInCapture, 0), done);
    a_.Subtract(kCaptureLength, kCaptureEnd, kInCapture);
    a_.JumpIf(LessOrEqual(kCaptureLength, 0), done);
    a_.Compute(forwards ? js::IntOp::kAdd : js::IntOp::kSubtract, kNewPosition, kPosition,
               kCaptureLength);
    a_.JumpIf(Above(kNewPosition, kLength), otherwise);
    a_.Store(Slot(Spilled::kCaptureEnd), kNewPosition);
    if (!forwards) a_.Move(kPosition, kNewPosition);
    if (step.ignore_case) {
      // This code never moves, so it may hold an address.
      const auto* const table = CanonicalUnits(program_.flags.Has(Flag::kUnicode));
      a_.Move(kCharacter, reinterpret_cast<uintptr_t>(table));
      a_.Store(Slot(Spilled::kCaseTable), kCharacter);
    }
    a_.Bind(compare);
    for (const auto& [unit, index] :
         {std::pair{kCharacter, kInCapture}, std::pair{kOtherPosition, kPosition}}) {
      a_.Move(unit, UnitAt(index));
      a_.Add(index, index, 1);
      if (!step.ignore_case) continue;
      a_.Add(unit, unit, unit);
      a_.Add(unit, unit, Slot(Spilled::kCaseTable));
      a_.Move(unit, At(unit, 0, Width::k16));
    }
    a_.JumpIf(NotEqual(kCharacter32, kOtherPosition), otherwise);
    a_.JumpIf(Less(kInCapture, kCaptureEnd), compare);
    a_.Move(kPosition, Slot(Spilled::kCaptureEnd));
    a_.Bind(done);
  }

  void Find(const Search& search) {
    constexpr Reg kSearchEnd = kOtherPosition;
    const CodeLabel done = a_.NewLabel();
    const CodeLabel next = a_.NewLabel();
    const CodeLabel test = a_.NewLabel();
    const CodeLabel scalar = a_.NewLabel();
    a_.Subtract(kSearchEnd, kLength, search.probe.offset);
    if (search.limit != kUnbounded) {
      a_.Add(kTemporary, kPosition, search.limit);
      a_.MoveIf(Less(kTemporary, kSearchEnd), kSearchEnd, kTemporary);
    }
    const auto test_one = [&](CodeLabel if_not_found) {
      a_.JumpIf(GreaterOrEqual(kPosition, kSearchEnd), done);
      TestUnit(search.probe, if_not_found);
    };
    if (search.limit == kUnbounded && FitsVectors(search.probe)) {
      // Many runs are empty, and that is quicker told without vectors.
      test_one(next);
      a_.Jump(done);
      a_.Bind(next);
      a_.Add(kPosition, kPosition, 1);
      FindWithVectors(search, test);
      a_.Jump(done);
    } else {
      a_.Jump(test);
    }
    a_.Bind(scalar);
    a_.Add(kPosition, kPosition, 1);
    a_.Bind(test);
    test_one(scalar);
    a_.Bind(done);
  }

  // Goes to `near_end` once less than a vector of the subject is left.
  void FindWithVectors(const Search& search, CodeLabel near_end) {
    constexpr Reg kMask = kCharacter;
    const int32_t lanes = kVectorBytes / BytesOf(unit_);
    const int32_t reach = lanes + std::max(search.probe.offset, search.filter.offset);
    const CodeLabel next = a_.NewLabel();
    const CodeLabel test = a_.NewNearLabel();
    a_.Jump(test);
    a_.Bind(next);
    a_.Add(kPosition, kPosition, lanes);
    a_.Bind(test);
    a_.JumpIf(IsOutside(reach), near_end);
    ProbeVector(search.probe, kMask);
    if (search.filter.offset != search.probe.offset && FitsVectors(search.filter)) {
      ProbeVector(search.filter, kTemporary);
      a_.And(kMask, kMask, kTemporary);
    }
    a_.JumpIf(Equal(kMask, 0), next);
    a_.CountTrailingZeros(kMask, kMask);
    const int bits_per_unit = js::kMaskBitsPerByte * BytesOf(unit_);
    if (bits_per_unit > 1) a_.ShiftRight(kMask, kMask, std::countr_zero<unsigned>(bits_per_unit));
    a_.Add(kPosition, kPosition, kMask);
  }

  // The set or its complement, whichever is quicker to test, and whether it is the complement.
  std::pair<CharSet, bool> Simplest(SetId id) const {
    const CharSet& set = program_[id];
    CharSet others = set.Complement(max_unit_);
    if (others.ranges().size() < set.ranges().size()) return {std::move(others), true};
    return {set, false};
  }
  bool FitsVectors(Probe probe) const {
    constexpr size_t kMaxRanges = 6;
    return Simplest(probe.set).first.ranges().size() <= kMaxRanges;
  }

  void ProbeVector(Probe probe, Reg mask) {
    const auto [set, inverted] = Simplest(probe.set);
    std::vector<js::UnitRange> ranges;
    for (const CharRange range : set.ranges()) {
      ranges.push_back({static_cast<uint16_t>(range.first), static_cast<uint16_t>(range.last)});
    }
    a_.MatchVector(mask, UnitAt(kPosition, probe.offset), ranges, inverted);
  }

  const Program& program_;
  const Width unit_;
  const char32_t max_unit_;
  js::Assembler& a_;
  const CodeLabel interrupted_ = a_.Defer([this] { Exit(Outcome::kInterrupted); });
  const CodeLabel overflow_ = a_.Defer([this] { Exit(Outcome::kStackOverflow); });
  std::vector<CodeLabel> labels_;
};

// The case table covers code units only.
bool ComparesPairsWithoutCase(const Program& program) {
  return program.encoding == Encoding::kUtf16 && program.flags.Has(Flag::kUnicode) &&
         std::any_of(program.code.begin(), program.code.end(), [](const Instruction& step) {
           return step.op == Op::kBackreference && step.ignore_case;
         });
}

}  // namespace

bool GenerateCode(const Program& program, js::Assembler& assembler) {
  if (ComparesPairsWithoutCase(program)) return false;
  CodeGenerator(program, assembler).Run();
  return true;
}

}  // namespace tickvm::regexp
