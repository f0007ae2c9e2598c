// Decodes as much of an ARM or Thumb instruction as bears on finding the caller: what it does to
// sp, how it copies registers to and from the stack, and where control goes next.
//
// Most other writes to registers are left out. That is safe, because a function must restore r7,
// r11 and the return address before it returns, and does so by the instructions that are decoded.

#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <variant>

#include "profiler/unwind/arm32/symbolic_frame.h"
#include "profiler/unwind/image_reader.h"

namespace tickvm::arm32 {

// As in a function pointer, the low bit is set for Thumb code.
enum class CodePointer : Word {};

struct NoEffect {};
// to = from + addend. With the pc for `to`, it is a jump.
struct Add {
  Register to;
  Register from;
  uint32_t addend = 0;
};
struct Clobber {
  Register to;
};
// Loads or stores `first`, and then `others` in the following words, at `base` + `offset`.
struct Transfer {
  bool is_load;
  Register base;
  uint32_t offset;
  uint32_t base_change;
  std::optional<Register> first;
  RegisterList others = 0;
};
struct Jump {
  CodePointer target;
};
struct Call {};
struct Trap {};
// Thumb's IT, which makes the next few instructions conditional.
struct Condition {
  int count;
};

using Effect = std::variant<NoEffect, Add, Clobber, Transfer, Jump, Call, Trap, Condition>;

struct Instruction {
  Effect effect;
  Word size;
  bool is_conditional = false;
};

// What cannot be read is a Trap.
Instruction DecodeThumb(const ImageReader& image, Word address);
Instruction DecodeArm(const ImageReader& image, Word address);

// For the decoders.

constexpr uint32_t Bits(uint32_t word, int lowest, int count) {
  return word >> lowest & ((1u << count) - 1);
}
constexpr bool Bit(uint32_t word, int index) { return word >> index & 1; }
constexpr Register RegisterAt(uint32_t word, int lowest, int count = 4) {
  return static_cast<Register>(Bits(word, lowest, count));
}
constexpr uint32_t SignExtended(uint32_t value, int count) {
  return static_cast<int32_t>(value << (32 - count)) >> (32 - count);
}

// How a load or store treats its base register, in the bits that the manual calls P, U and W.
struct Indexing {
  bool before;
  bool upwards;
  bool writes_back;
};

constexpr Transfer IndexedTransfer(bool is_load, Register base, uint32_t distance, Indexing how,
                                   std::optional<Register> first, RegisterList others = 0) {
  const uint32_t step = how.upwards ? distance : -distance;
  return {is_load, base, how.before ? step : 0, how.writes_back ? step : 0, first, others};
}

// LDM and STM, and so POP and PUSH.
constexpr Transfer BlockTransfer(bool is_load, Register base, RegisterList list, Indexing how) {
  const uint32_t size = std::popcount(list) * 4;
  const uint32_t offset = how.upwards ? (how.before ? 4 : 0) : (how.before ? 0 : 4) - size;
  return {is_load, base, offset, !how.writes_back ? 0 : how.upwards ? size : -size, {}, list};
}

}  // namespace tickvm::arm32
