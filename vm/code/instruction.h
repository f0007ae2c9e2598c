// Reads one encoded instruction.
//
//   byte 0  opcode      byte 1  the Cases that have run      byte 2  a hint for the JIT
//
// Operand i is word i + 1. A list's count stands at its letter's index, and its entries follow.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/code/frames.h"
#include "vm/code/function.h"
#include "vm/code/opcodes.h"

namespace tickvm::js {

// F operands are distances from this function.
Result<Value> RuntimeFunctionOrigin(Isolate& vm, Arguments args);

constexpr bool HasList(Opcode opcode) {
  return InfoOf(opcode).signature.ends_with('L') || InfoOf(opcode).signature.ends_with('T');
}

constexpr bool FallsThrough(Opcode opcode) {
  return opcode != Opcode::kJump && opcode != Opcode::kReturn && opcode != Opcode::kThrow;
}

class Instruction {
 public:
  static constexpr int kCasesByte = 1;
  static constexpr int kHintByte = 2;
  static constexpr int kUnitSize = sizeof(int32_t);
  static constexpr int OffsetOfOperand(int i) { return (i + 1) * kUnitSize; }

  explicit Instruction(const std::byte* start) : start_(start) {}

  Opcode opcode() const { return static_cast<Opcode>(start_[0]); }
  uint8_t cases() const { return static_cast<uint8_t>(start_[kCasesByte]); }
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
