#include <bit>

#include "profiler/unwind/arm32/instruction.h"

namespace tickvm::arm32 {
namespace {

// An ARM instruction reads the pc as its own address plus this.
constexpr Word kArmPcBias = 8;

Jump ArmJump(Word address, uint32_t distance) {
  return {static_cast<CodePointer>(address + kArmPcBias + distance)};
}

Effect DecodeArithmetic(uint32_t op, Word address) {
  enum Operation { kSub = 2, kAdd = 4, kFirstComparison = 8, kLastComparison = 11, kMov = 13 };
  const uint32_t operation = Bits(op, 21, 4);
  const Register to = RegisterAt(op, 12);
  const Register from = RegisterAt(op, 16);
  if (operation >= kFirstComparison && operation <= kLastComparison) return NoEffect{};
  if (Bit(op, 25)) {
    const uint32_t immediate = std::rotr(Bits(op, 0, 8), static_cast<int>(Bits(op, 8, 4) * 2));
    if (operation == kAdd) return Add{to, from, immediate};
    if (operation == kSub) return Add{to, from, -immediate};
  } else if (operation == kMov && Bits(op, 4, 8) == 0) {
    return Add{to, RegisterAt(op, 0)};
  } else if (operation == kAdd && to == kPc && from == kPc) {
    return ArmJump(address, 0);  // Into a table of cases. Any will do, so take the first.
  }
  return Clobber{to};
}

Effect DecodeArmEffect(uint32_t op, Word address) {
  const auto is = [op](uint32_t mask, uint32_t value) { return (op & mask) == value; };
  const Register base = RegisterAt(op, 16);
  const Register data = RegisterAt(op, 12);
  const bool is_load = Bit(op, 20);
  const Indexing indexing{Bit(op, 24), Bit(op, 23), Bit(op, 21)};
  // A load or store of one or two words that indexes afterwards always writes back.
  const Indexing single{indexing.before, indexing.upwards,
                        indexing.writes_back || !indexing.before};

  if (is(0xfe000000, 0xfa000000)) return Call{};  // blx label
  if (is(0xf0000000, 0xf0000000)) return NoEffect{};
  if (is(0x0ffffff0, 0x012fff10)) return Add{kPc, RegisterAt(op, 0)};           // bx
  if (is(0x0ffffff0, 0x012fff30) || is(0x0f000000, 0x0b000000)) return Call{};  // blx, bl
  if (is(0x0f000000, 0x0a000000)) return ArmJump(address, SignExtended(op << 2, 26));
  if (is(0x0ff000f0, 0x07f000f0) || is(0x0ff000f0, 0x01200070)) return Trap{};  // udf, bkpt
  if (is(0x0e000000, 0x08000000)) return BlockTransfer(is_load, base, Bits(op, 0, 16), indexing);
  if (is(0x0e400000, 0x04000000)) {  // ldr, str
    return IndexedTransfer(is_load, base, Bits(op, 0, 12), single, data);
  }
  if (is(0x0e500010, 0x06100000)) return Clobber{data};  // ldr with a register for offset
  if (is(0x0e5000d0, 0x004000d0)) {                      // ldrd, strd
    const uint32_t distance = Bits(op, 8, 4) << 4 | Bits(op, 0, 4);
    return IndexedTransfer(!Bit(op, 5), base, distance, single, data, 2 << data);
  }
  if (is(0x0e000000, 0x0c000000)) {  // vpush, vpop and their kin
    return IndexedTransfer(is_load, base, Bits(op, 0, 8) * 4, indexing, std::nullopt);
  }
  if (is(0x0e000090, 0x00000090))
    return NoEffect{};  // Products, and other sizes of load and store.
  if (is(0x0c000000, 0x00000000)) return DecodeArithmetic(op, address);
  return NoEffect{};
}

}  // namespace

Instruction DecodeArm(const ImageReader& image, Word address) {
  constexpr uint32_t kAlways = 14;
  const std::optional<uint32_t> op = image.At<uint32_t>(address);
  if (!op) return {Trap{}, 4};
  return {DecodeArmEffect(*op, address), 4, Bits(*op, 28, 4) < kAlways};
}

}  // namespace tickvm::arm32
