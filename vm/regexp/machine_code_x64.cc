// Each operation of a Program in x86-64, using nothing newer than SSE2.

#include <asmjit/x86.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "vm/regexp/char_classes.h"
#include "vm/regexp/machine_code.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {
namespace {

namespace x86 = asmjit::x86;
using asmjit::Label;
using x86::eax, x86::ecx, x86::r10, x86::r10d, x86::r11, x86::r11d, x86::rax, x86::rcx;

// The first three arrive there as arguments. rax, rcx, r10 and r11 are scratch.
constexpr x86::Gp kRegisters = x86::rdi;
constexpr x86::Gp kSubject = x86::rsi;
constexpr x86::Gp kLength = x86::rdx;
constexpr x86::Gp kPosition = x86::r8;
constexpr x86::Gp kStackTop = x86::r9;

// In the red zone, which signal handlers leave alone.
constexpr x86::Mem kStackBase = x86::qword_ptr(x86::rsp, -8);
constexpr x86::Mem kStackEnd = x86::qword_ptr(x86::rsp, -16);
constexpr x86::Mem kInterruptWord = x86::qword_ptr(x86::rsp, -24);
constexpr x86::Mem kInterruptMask = x86::dword_ptr(x86::rsp, -32);
constexpr x86::Mem kCaseTable = x86::qword_ptr(x86::rsp, -40);
constexpr x86::Mem kCaptureEnd = x86::qword_ptr(x86::rsp, -48);

constexpr int kVectorBytes = 16;
constexpr int32_t kEntrySize = sizeof(BacktrackEntry);

class X64Generator {
 public:
  X64Generator(const Program& program, asmjit::CodeHolder& holder)
      : program_(program),
        wide_(program.encoding == Encoding::kUtf16),
        max_unit_(MaxUnit(program.encoding)),
        a_(&holder) {}

  void Run() {
    std::vector<std::pair<int32_t, Label>> bindings;
    for (const int32_t index : program_.labels) {
      bindings.emplace_back(index, labels_.emplace_back(a_.newLabel()));
    }
    std::sort(bindings.begin(), bindings.end(), [](auto& l, auto& r) { return l.first > r.first; });

    Prologue();
    for (int32_t index = 0; const Instruction& step : program_.code) {
      for (; !bindings.empty() && bindings.back().first == index; bindings.pop_back()) {
        a_.bind(bindings.back().second);
      }
      Generate(step);
      ++index;
    }
    for (const std::function<void()>& generate : cold_paths_) generate();
    a_.bind(interrupted_);
    Exit(Outcome::kInterrupted);
    a_.bind(overflow_);
    Exit(Outcome::kStackOverflow);
    for (const auto& [bytes, label] : constants_) {
      a_.align(asmjit::AlignMode::kData, kVectorBytes);
      a_.bind(label);
      a_.embed(bytes.data(), bytes.size());
    }
  }

 private:
  static x86::Mem Slot(Register reg, int32_t after = 0) {
    return x86::dword_ptr(kRegisters, (static_cast<int32_t>(reg) + after) * 4);
  }
  static x86::Mem EntryField(int32_t offset) { return x86::ptr(kStackTop, offset); }
  int32_t unit_size() const { return wide_ ? 2 : 1; }
  x86::Mem UnitAt(x86::Gp index, int32_t offset = 0) const {
    return x86::ptr(kSubject, index, wide_, offset * unit_size(), unit_size());
  }

  template <typename T>
  x86::Mem Constant(const std::vector<T>& values) {
    const std::string bytes(reinterpret_cast<const char*>(values.data()),
                            values.size() * sizeof(T));
    const auto [entry, is_new] = constants_.try_emplace(bytes);
    if (is_new) entry->second = a_.newLabel();
    return x86::ptr(entry->second);
  }
  x86::Mem Broadcast(char32_t unit) {
    return wide_ ? Constant(std::vector<char16_t>(kVectorBytes / 2, unit))
                 : Constant(std::vector<uint8_t>(kVectorBytes, unit));
  }

  void Prologue() {
    constexpr x86::Gp kWorkspace = x86::r8;
    a_.mov(kStackTop, x86::ptr(kWorkspace, offsetof(Workspace, stack)));
    a_.mov(kStackBase, kStackTop);
    a_.mov(rax, x86::ptr(kWorkspace, offsetof(Workspace, stack_end)));
    a_.mov(kStackEnd, rax);
    a_.mov(rax, x86::ptr(kWorkspace, offsetof(Workspace, interrupt.word)));
    a_.mov(kInterruptWord, rax);
    a_.mov(eax, x86::ptr(kWorkspace, offsetof(Workspace, interrupt.mask)));
    a_.mov(kInterruptMask, eax);
    a_.mov(kPosition, rcx);
  }

  void Exit(Outcome outcome) {
    a_.mov(eax, static_cast<int32_t>(outcome));
    a_.ret();
  }

  void Generate(const Instruction& step) {
    const Label target = labels_[static_cast<size_t>(step.target)];
    switch (step.op) {
      case Op::kRequire:
        a_.j(CompareWithBounds(step.value), target);
        break;
      case Op::kForbid:
        a_.j(x86::negateCond(CompareWithBounds(step.value)), target);
        break;
      case Op::kTest:
        TestUnit({step.set, step.value}, target);
        break;
      case Op::kAdvance:
        a_.add(kPosition, step.value);
        break;
      case Op::kCodePoint:
        ConsumeCodePoint(program_[step.set], step.value, target);
        break;
      case Op::kBackreference:
        ConsumeCapture(step.reg, step.value, target);
        break;
      case Op::kFind:
        Find(program_.searches[step.value]);
        break;
      case Op::kJump:
        a_.jmp(target);
        break;
      case Op::kJumpIfInsidePair:
        JumpIfInsidePair(kPosition, target);
        break;
      case Op::kJumpIfAt:
        a_.cmp(Slot(step.reg), kPosition.r32());
        a_.je(target);
        break;
      case Op::kJumpIfLess:
        a_.cmp(Slot(step.reg), step.value);
        a_.jl(target);
        break;
      case Op::kSavePosition:
        a_.mov(Slot(step.reg), kPosition.r32());
        break;
      case Op::kLoadPosition:
        a_.mov(kPosition.r32(), Slot(step.reg));
        break;
      case Op::kSet:
        a_.mov(Slot(step.reg), step.value);
        break;
      case Op::kIncrement:
        a_.add(Slot(step.reg), 1);
        break;
      case Op::kPush:
        Push(step.reg, target);
        [[fallthrough]];
      case Op::kPoll:
        a_.mov(rax, kInterruptWord);
        a_.mov(eax, x86::ptr(rax));
        a_.test(kInterruptMask, eax);
        a_.jnz(interrupted_);
        break;
      case Op::kPop:
        Pop(step.reg);
        break;
      case Op::kBacktrack:
        a_.jmp(x86::qword_ptr(kStackTop, -kEntrySize));
        break;
      case Op::kMarkStack:
        a_.mov(rax, kStackTop);
        a_.sub(rax, kStackBase);
        a_.mov(Slot(step.reg), eax);
        break;
      case Op::kCutStack:
        a_.mov(kStackTop.r32(), Slot(step.reg));
        a_.add(kStackTop, kStackBase);
        break;
      case Op::kExit:
        Exit(static_cast<Outcome>(step.value));
        break;
    }
  }

  void Push(Register reg, Label handler) {
    a_.cmp(kStackTop, kStackEnd);
    a_.jae(overflow_);
    a_.lea(rax, x86::ptr(handler));
    a_.mov(EntryField(offsetof(BacktrackEntry, resume)), rax);
    a_.mov(EntryField(offsetof(BacktrackEntry, position)), kPosition.r32());
    if (reg != Register::kNone) {
      a_.mov(eax, Slot(reg));
      a_.mov(EntryField(offsetof(BacktrackEntry, value)), eax);
    }
    a_.add(kStackTop, kEntrySize);
  }

  void Pop(Register reg) {
    a_.sub(kStackTop, kEntrySize);
    a_.mov(kPosition.r32(), EntryField(offsetof(BacktrackEntry, position)));
    if (reg != Register::kNone) {
      a_.mov(eax, EntryField(offsetof(BacktrackEntry, value)));
      a_.mov(Slot(reg), eax);
    }
  }

  // Returns the condition under which position + distance lies outside the subject.
  x86::CondCode CompareWithBounds(int32_t distance) {
    if (distance < 0) {
      a_.cmp(kPosition, -distance);
      return x86::CondCode::kL;
    }
    if (distance == 1) {
      a_.cmp(kPosition, kLength);
      return x86::CondCode::kGE;
    }
    a_.lea(rax, x86::ptr(kPosition, distance));
    a_.cmp(rax, kLength);
    return x86::CondCode::kG;
  }

  void TestUnit(Probe probe, Label otherwise) {
    a_.movzx(eax, UnitAt(kPosition, probe.offset));
    TestCharacter(program_[probe.set], max_unit_, otherwise);
  }

  // The character is in eax, and is at most `max`. Keeps rcx.
  void TestCharacter(const CharSet& any_set, char32_t max, Label otherwise) {
    const CharSet set = any_set.Within({0, max});
    const CharSet others = set.Complement(max);
    const std::span<const CharRange> ranges = set.ranges();
    if (others.empty()) return;
    if (set.empty()) {
      a_.jmp(otherwise);
    } else if (ranges.size() == 1) {
      a_.j(x86::negateCond(CompareWithRange(ranges[0])), otherwise);
    } else if (others.ranges().size() == 1) {
      a_.j(CompareWithRange(others.ranges()[0]), otherwise);
    } else if (IsPairOneBitApart(ranges)) {
      a_.or_(eax, ranges[0].first ^ ranges[1].first);
      a_.cmp(eax, ranges[1].first);
      a_.jne(otherwise);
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

  // Returns the condition under which eax was in the range.
  x86::CondCode CompareWithRange(CharRange range) {
    if (range.first == range.last) {
      a_.cmp(eax, range.first);
      return x86::CondCode::kE;
    }
    a_.sub(eax, range.first);
    a_.cmp(eax, range.last - range.first);
    return x86::CondCode::kBE;
  }

  void TestWithTable(const CharSet& set, char32_t max, Label otherwise) {
    const Label pass = a_.newLabel();
    if (max > kMaxLatin1) {
      const Label beyond_table = a_.newLabel();
      a_.cmp(eax, kMaxLatin1);
      a_.ja(beyond_table);
      cold_paths_.emplace_back([=, this] {
        a_.bind(beyond_table);
        TestWithBinarySearch(set.Within({kMaxLatin1 + 1, max}), otherwise);
        a_.jmp(pass);
      });
    }
    std::vector<uint8_t> table(kMaxLatin1 + 1);
    const CharSet narrow = set.Within({0, kMaxLatin1});
    for (const CharRange range : narrow.ranges()) {
      std::fill(table.begin() + range.first, table.begin() + range.last + 1, 1);
    }
    a_.lea(r10, Constant(table));
    a_.cmp(x86::byte_ptr(r10, rax), 0);
    a_.je(otherwise);
    a_.bind(pass);
  }

  // A character is in the set if an odd number of its ranges' edges lie at or below it.
  void TestWithBinarySearch(const CharSet& set, Label otherwise) {
    constexpr int32_t kEdgeSize = sizeof(char32_t);
    std::vector<char32_t> edges;
    for (const CharRange range : set.ranges())
      edges.insert(edges.end(), {range.first, range.last + 1});
    edges.resize(std::bit_ceil(edges.size() + 1), kMaxCodePoint + 1);
    a_.lea(r10, Constant(edges));
    for (auto stride = static_cast<int32_t>(edges.size() / 2); stride > 0; stride /= 2) {
      a_.lea(r11, x86::ptr(r10, stride * kEdgeSize));
      a_.cmp(eax, x86::ptr(r11, -kEdgeSize));
      a_.cmovae(r10, r11);
    }
    a_.test(r10d, kEdgeSize);
    a_.jz(otherwise);
  }

  // Uses only r10. Reads both units at once, the lead in the lower half.
  void JumpIfInsidePair(x86::Gp position, Label target) {
    const Label done = a_.newLabel();
    a_.test(position, position);
    a_.jz(done);
    a_.cmp(position, kLength);
    a_.jge(done);
    a_.mov(r10d, x86::dword_ptr(kSubject, position, 1, -2));
    a_.and_(r10d, static_cast<int32_t>(0xFC00'FC00));
    a_.cmp(r10d, static_cast<int32_t>(0xDC00'D800));
    a_.je(target);
    a_.bind(done);
  }

  void ConsumeCodePoint(const CharSet& set, int32_t direction, Label otherwise) {
    const Label pair = a_.newLabel();
    const Label decoded = a_.newLabel();
    a_.j(CompareWithBounds(direction), otherwise);
    a_.lea(rcx, x86::ptr(kPosition, direction));
    a_.movzx(eax, UnitAt(kPosition, std::min(direction, 0)));
    JumpIfInsidePair(rcx, pair);
    cold_paths_.emplace_back([=, this] {
      a_.bind(pair);
      a_.movzx(eax, UnitAt(rcx, -1));
      a_.movzx(r10d, UnitAt(rcx));
      a_.shl(eax, 10);
      a_.lea(eax, x86::ptr(rax, r10, 0, -U16_SURROGATE_OFFSET));
      a_.add(rcx, direction);
      a_.jmp(decoded);
    });
    a_.bind(decoded);
    TestCharacter(set, kMaxCodePoint, otherwise);
    a_.mov(kPosition, rcx);
  }

  // Leaves the position anywhere on failure, which handlers never read.
  void ConsumeCapture(Register start, int32_t direction, Label otherwise) {
    const bool ignore_case = program_.flags.Has(Flag::kIgnoreCase);
    const Label compare = a_.newLabel();
    const Label done = a_.newLabel();
    a_.movsxd(r10, Slot(start));
    a_.movsxd(r11, Slot(start, 1));
    a_.test(r10, r10);
    a_.js(done);
    a_.mov(rcx, r11);
    a_.sub(rcx, r10);
    a_.jle(done);
    a_.mov(rax, kPosition);
    direction > 0 ? a_.add(rax, rcx) : a_.sub(rax, rcx);
    a_.cmp(rax, kLength);
    a_.ja(otherwise);
    a_.mov(kCaptureEnd, rax);
    if (direction < 0) a_.mov(kPosition, rax);
    if (ignore_case) {
      a_.mov(rax, CanonicalUnits(program_.flags.Has(Flag::kUnicode)));
      a_.mov(kCaseTable, rax);
    }
    a_.bind(compare);
    for (const auto& [unit, index] : {std::pair<x86::Gp, x86::Gp>(rax, r10), {rcx, kPosition}}) {
      a_.movzx(unit, UnitAt(index));
      a_.add(index, 1);
      if (!ignore_case) continue;
      a_.add(unit, unit);
      a_.add(unit, kCaseTable);
      a_.movzx(unit, x86::word_ptr(unit));
    }
    a_.cmp(eax, ecx);
    a_.jne(otherwise);
    a_.cmp(r10, r11);
    a_.jl(compare);
    a_.mov(kPosition, kCaptureEnd);
    a_.bind(done);
  }

  void Find(const Search& search) {
    const Label done = a_.newLabel();
    const Label next = a_.newLabel();
    const Label test = a_.newLabel();
    const Label scalar = a_.newLabel();
    a_.lea(rcx, x86::ptr(kLength, -search.probe.offset));
    if (search.limit != kUnbounded) {
      a_.lea(rax, x86::ptr(kPosition, search.limit));
      a_.cmp(rax, rcx);
      a_.cmovl(rcx, rax);
    }
    const auto test_one = [&](Label if_not_found) {
      a_.cmp(kPosition, rcx);
      a_.jge(done);
      TestUnit(search.probe, if_not_found);
    };
    if (search.limit == kUnbounded && FitsVectors(search.probe)) {
      // Many runs are empty, and that is quicker told without vectors.
      test_one(next);
      a_.jmp(done);
      a_.bind(next);
      a_.add(kPosition, 1);
      FindWithVectors(search, test);
      a_.jmp(done);
    } else {
      a_.jmp(test);
    }
    a_.bind(scalar);
    a_.add(kPosition, 1);
    a_.bind(test);
    test_one(scalar);
    a_.bind(done);
  }

  // Goes to `near_end` once less than a vector of the subject is left.
  void FindWithVectors(const Search& search, Label near_end) {
    const bool filters = search.filter.offset != search.probe.offset && FitsVectors(search.filter);
    const int32_t lanes = kVectorBytes / unit_size();
    const int32_t reach = lanes + std::max(search.probe.offset, search.filter.offset);
    const Label next = a_.newLabel();
    const Label test = a_.newLabel();
    a_.pxor(x86::xmm3, x86::xmm3);
    a_.jmp(test);
    a_.bind(next);
    a_.add(kPosition, lanes);
    a_.bind(test);
    a_.j(CompareWithBounds(reach), near_end);
    ProbeVector(search.probe, eax);
    if (filters) ProbeVector(search.filter, r10d);
    a_.test(eax, filters ? r10d : eax);
    a_.jz(next);
    if (filters) a_.and_(eax, r10d);
    a_.bsf(eax, eax);
    if (wide_) a_.shr(eax, 1);
    a_.add(kPosition, rax);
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

  // Sets a bit of `mask` for each byte of the units for which the probe holds. xmm3 is zero.
  void ProbeVector(Probe probe, x86::Gp mask) {
    using x86::xmm0, x86::xmm1, x86::xmm2, x86::xmm3;
    const auto [set, inverted] = Simplest(probe.set);
    const auto equal = wide_ ? x86::Inst::kIdPcmpeqw : x86::Inst::kIdPcmpeqb;
    x86::Mem units = UnitAt(kPosition, probe.offset);
    units.setSize(kVectorBytes);
    a_.movdqu(xmm0, units);
    a_.pxor(xmm2, xmm2);
    for (const CharRange range : set.ranges()) {
      a_.movdqa(xmm1, xmm0);
      if (range.first == range.last) {
        a_.emit(equal, xmm1, Broadcast(range.first));
      } else {
        a_.emit(wide_ ? x86::Inst::kIdPsubw : x86::Inst::kIdPsubb, xmm1, Broadcast(range.first));
        a_.emit(wide_ ? x86::Inst::kIdPsubusw : x86::Inst::kIdPsubusb, xmm1,
                Broadcast(range.last - range.first));
        a_.emit(equal, xmm1, xmm3);
      }
      a_.por(xmm2, xmm1);
    }
    a_.pmovmskb(mask, xmm2);
    if (inverted) a_.xor_(mask, (1 << kVectorBytes) - 1);
  }

  const Program& program_;
  const bool wide_;
  const char32_t max_unit_;
  x86::Assembler a_;
  const Label interrupted_ = a_.newLabel();
  const Label overflow_ = a_.newLabel();
  std::vector<Label> labels_;
  std::vector<std::function<void()>> cold_paths_;
  std::map<std::string, Label> constants_;
};

struct ErrorRecorder : asmjit::ErrorHandler {
  void handleError(asmjit::Error, const char*, asmjit::BaseEmitter*) override { failed = true; }
  bool failed = false;
};

// The case table covers code units only.
bool ComparesPairsWithoutCase(const Program& program) {
  return program.encoding == Encoding::kUtf16 && program.flags.Has(Flag::kUnicode) &&
         program.flags.Has(Flag::kIgnoreCase) &&
         std::any_of(program.code.begin(), program.code.end(),
                     [](const Instruction& step) { return step.op == Op::kBackreference; });
}

}  // namespace

std::vector<uint8_t> GenerateCode(const Program& program) {
  if (ComparesPairsWithoutCase(program)) return {};
  ErrorRecorder errors;
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  holder.setErrorHandler(&errors);
  X64Generator(program, holder).Run();
  if (errors.failed) return {};
  const asmjit::CodeBuffer& buffer = holder.textSection()->buffer();
  return {buffer.begin(), buffer.end()};
}

}  // namespace tickvm::regexp
