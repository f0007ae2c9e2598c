#include "vm/regexp/regexp_interpreter.h"

#include <unicode/utf16.h>

#include <algorithm>

#include "vm/regexp/char_classes.h"

namespace tickvm::regexp {
namespace {

template <typename Unit>
class ProgramInterpreter {
 public:
  ProgramInterpreter(const Program& program, const void* subject, int64_t length, int64_t position)
      : program_(program),
        text_(static_cast<const Unit*>(subject)),
        length_(length),
        position_(position) {}

  std::optional<Outcome> Run(int32_t* registers, const Workspace& workspace, int64_t& fuel) {
    BacktrackEntry* top = workspace.stack;
    for (const Instruction* next = program_.code.data(); --fuel > 0;) {
      const Instruction& step = *next++;
      const auto reg = [&]() -> int32_t& { return registers[static_cast<int32_t>(step.reg)]; };
      const auto jump_if = [&](bool condition) {
        if (condition) next = CodeAt(step.target);
      };
      switch (step.op) {
        case Op::kRequire:
          jump_if(!IsInSubject(position_ + step.value));
          break;
        case Op::kForbid:
          jump_if(IsInSubject(position_ + step.value));
          break;
        case Op::kTest:
          jump_if(!program_[step.set].Contains(text_[position_ + step.value]));
          break;
        case Op::kAdvance:
          position_ += step.value;
          break;
        case Op::kCodePoint:
          jump_if(!ConsumeCodePoint(program_[step.set], step.value));
          break;
        case Op::kBackreference:
          jump_if(!ConsumeCapture(&reg(), step.value, step.ignore_case));
          break;
        case Op::kFind:
          Find(program_.searches[step.value], fuel);
          break;
        case Op::kJump:
          jump_if(true);
          break;
        case Op::kJumpIfInsidePair:
          jump_if(IsInsidePair(position_));
          break;
        case Op::kJumpIfAt:
          jump_if(reg() == position_);
          break;
        case Op::kJumpIfLess:
          jump_if(reg() < step.value);
          break;
        case Op::kSavePosition:
          reg() = static_cast<int32_t>(position_);
          break;
        case Op::kLoadPosition:
          position_ = reg();
          break;
        case Op::kSet:
          reg() = step.value;
          break;
        case Op::kIncrement:
          ++reg();
          break;
        case Op::kPush:
          if (top == workspace.stack_end) return Outcome::kStackOverflow;
          *top++ = {static_cast<uintptr_t>(step.target), static_cast<int32_t>(position_),
                    step.reg == Register::kNone ? 0 : reg()};
          [[fallthrough]];
        case Op::kPoll:
          if ((*workspace.interrupt.word & workspace.interrupt.mask) != 0) {
            return Outcome::kInterrupted;
          }
          break;
        case Op::kPop:
          position_ = (--top)->position;
          if (step.reg != Register::kNone) reg() = top->value;
          break;
        case Op::kBacktrack:
          next = CodeAt(static_cast<LabelId>(top[-1].resume));
          break;
        case Op::kMarkStack:
          reg() = static_cast<int32_t>(top - workspace.stack);
          break;
        case Op::kCutStack:
          top = workspace.stack + reg();
          break;
        case Op::kExit:
          return static_cast<Outcome>(step.value);
      }
    }
    return std::nullopt;
  }

 private:
  const Instruction* CodeAt(LabelId label) const {
    return &program_.code[program_.labels[static_cast<size_t>(label)]];
  }

  bool IsInSubject(int64_t position) const { return position >= 0 && position <= length_; }

  bool IsInsidePair(int64_t position) const {
    return position > 0 && position < length_ && U16_IS_LEAD(text_[position - 1]) &&
           U16_IS_TRAIL(text_[position]);
  }

  // The code point that the unit at `index` is part of.
  char32_t CodePointAround(int64_t index) const {
    if (IsInsidePair(index)) --index;
    if (!IsInsidePair(index + 1)) return text_[index];
    return U16_GET_SUPPLEMENTARY(text_[index], text_[index + 1]);
  }

  bool ConsumeCodePoint(const CharSet& set, int32_t direction) {
    if (!IsInSubject(position_ + direction)) return false;
    const char32_t c = CodePointAround(position_ + std::min(direction, 0));
    if (!set.Contains(c)) return false;
    position_ += direction * U16_LENGTH(c);
    return true;
  }

  bool ConsumeCapture(const int32_t* ends, int32_t direction, bool ignore_case) {
    if (ends[0] < 0 || ends[1] < 0) return true;
    const int64_t size = ends[1] - ends[0];
    const int64_t end = position_ + size * direction;
    if (!IsInSubject(end)) return false;
    for (int64_t i = 0; i < size; ++i) {
      if (!AreAlike(ends[0] + i, std::min(position_, end) + i, ignore_case)) return false;
    }
    position_ = end;
    return true;
  }

  bool AreAlike(int64_t left, int64_t right, bool ignore_case) const {
    if (text_[left] == text_[right]) return true;
    if (!ignore_case) return false;
    const bool unicode = program_.flags.Has(Flag::kUnicode);
    const auto canonical = [&](int64_t index) {
      return Canonicalize(unicode ? CodePointAround(index) : text_[index], unicode);
    };
    return canonical(left) == canonical(right);
  }

  void Find(const Search& search, int64_t& fuel) {
    const CharSet& set = program_[search.probe.set];
    const int64_t end = std::min(length_ - search.probe.offset, position_ + search.limit);
    while (position_ < end && !set.Contains(text_[position_ + search.probe.offset]) && --fuel > 0) {
      ++position_;
    }
  }

  const Program& program_;
  const Unit* const text_;
  const int64_t length_;
  int64_t position_;
};

}  // namespace

std::optional<Outcome> Interpret(const Program& program, int32_t* registers, const void* subject,
                                 int64_t length, int64_t position, const Workspace& workspace,
                                 int64_t& fuel) {
  if (program.encoding == Encoding::kLatin1) {
    return ProgramInterpreter<uint8_t>(program, subject, length, position)
        .Run(registers, workspace, fuel);
  }
  return ProgramInterpreter<char16_t>(program, subject, length, position)
      .Run(registers, workspace, fuel);
}

}  // namespace tickvm::regexp
