// Reads one encoded instruction.
//
//   byte 0  opcode      byte 1  the Cases that have run      byte 2  a hint for the JIT
//
// Operand i is word i + 1. A list's count stands at its letter's index, and its entries follow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "vm/code/frames.h"
#include "vm/code/function.h"
#include "vm/code/opcodes.h"

namespace tickvm::js {

// F operands are distances from this function.
Result<Value> RuntimeFunctionOrigin(Isolate& vm, Arguments args);

constexpr bool HasList(Opcode opcode) {
  return InfoOf(opcode).signature.ends_with('L') || InfoOf(opcode).signature.ends_with('T');
}

// For these, kFastCase says only that the instruction has run.
constexpr bool IsCall(Opcode opcode) {
  return opcode == Opcode::kCall || opcode == Opcode::kCallPlain || opcode == Opcode::kConstruct ||
         opcode == Opcode::kCallForwarding || opcode == Opcode::kCallRuntime;
}

constexpr bool FallsThrough(Opcode opcode) {
  return opcode != Opcode::kJump && opcode != Opcode::kReturn && opcode != Opcode::kThrow;
}

// An operand's place in its instruction: that of its letter in the signature, or for a list's
// entries, the places after the list's own.
enum class OperandIndex : int32_t {};
constexpr OperandIndex OperandAt(int index) { return static_cast<OperandIndex>(index); }
constexpr int IndexOf(OperandIndex operand) { return static_cast<int>(operand); }
constexpr OperandIndex EntryOf(OperandIndex list, int i) {
  return OperandAt(IndexOf(list) + 1 + i);
}

constexpr std::optional<OperandIndex> SeenOperandOf(Opcode opcode) {
  const size_t index = InfoOf(opcode).signature.find('S');
  if (index == std::string_view::npos) return std::nullopt;
  return OperandAt(static_cast<int>(index));
}

// The ways in which an instruction has run. Each bytecode gives these its own exact meaning.
enum Cases : uint8_t {
  kNoCase = 0,
  kFastCase = 1 << 0,
  kNumberCase = 1 << 1,
  kReferenceCase = 1 << 2,
  kHoleCase = 1 << 3,
  kTypedArrayCase = 1 << 4,
  kStringCase = 1 << 5,
  // A way that JIT code does not bet on, such as a call of C++; or hints that disagree.
  kNoBet = 1 << 6,
  kEveryCase = (1 << 7) - 1,
  // Goes with a case: an index or a whole result was a double.
  kWideInteger = 1 << 7,
};
constexpr Cases operator|(Cases a, Cases b) {
  return static_cast<Cases>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}

class Instruction {
 public:
  static constexpr int kCasesByte = 1;
  static constexpr int kHintByte = 2;
  static constexpr int kUnitSize = sizeof(int32_t);
  static constexpr int OffsetOfOperand(int i) { return (i + 1) * kUnitSize; }

  explicit Instruction(const std::byte* start) : start_(start) {}

  Opcode opcode() const { return static_cast<Opcode>(start_[0]); }
  Cases cases() const { return static_cast<Cases>(start_[kCasesByte]); }
  uint8_t hint() const { return static_cast<uint8_t>(start_[kHintByte]); }
  int32_t operand(int i) const { return reinterpret_cast<const int32_t*>(start_)[i + 1]; }
  Register reg(int i) const { return FrameLayout::RegisterAt(operand(i)); }

  // List entries included.
  int operand_count() const {
    const int letters = static_cast<int>(InfoOf(opcode()).signature.size());
    return HasList(opcode()) ? letters + operand(letters - 1) : letters;
  }
  uint32_t size() const { return OffsetOfOperand(operand_count()); }
  // The operand's letter. The entries of a list are 'R' or 'J'.
  char KindOf(int i) const {
    const std::string_view signature = InfoOf(opcode()).signature;
    if (static_cast<size_t>(i) < signature.size()) return signature[i];
    return signature.back() == 'L' ? 'R' : 'J';
  }

 private:
  const std::byte* start_;
};

}  // namespace tickvm::js
