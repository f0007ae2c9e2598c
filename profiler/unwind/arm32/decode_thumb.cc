#include <bit>

#include "profiler/unwind/arm32/instruction.h"

namespace tickvm::arm32 {
namespace {

// A Thumb instruction reads the pc as its own address plus this.
constexpr Word kThumbPcBias = 4;

Jump ThumbJump(Word address, uint32_t distance) {
  return {static_cast<CodePointer>((address + kThumbPcBias + distance) | 1)};
}

Instruction DecodeNarrow(uint32_t op, Word address) {
  const auto plain = [](Effect effect) { return Instruction{effect, 2}; };
  const auto conditional = [](Effect effect) { return Instruction{effect, 2, true}; };
  const auto is = [op](uint32_t mask, uint32_t value) { return (op & mask) == value; };
  const auto negated_if = [](bool negate, uint32_t value) { return negate ? -value : value; };
  const Register low = RegisterAt(op, 8, 3);
  const uint32_t byte = Bits(op, 0, 8);
  const auto any_to = static_cast<Register>(Bits(op, 7, 1) << 3 | Bits(op, 0, 3));
  const Register any_from = RegisterAt(op, 3);

  if (is(0xfc00, 0x1c00)) {  // adds, subs rd, rn, #n
    return plain(
        Add{RegisterAt(op, 0, 3), RegisterAt(op, 3, 3), negated_if(Bit(op, 9), Bits(op, 6, 3))});
  }
  if (is(0xf000, 0x3000)) return plain(Add{low, low, negated_if(Bit(op, 11), byte)});  // adds, subs
  if (is(0xff00, 0x4400)) return plain(Clobber{any_to});                               // add rd, rm
  if (is(0xff00, 0x4600)) return plain(Add{any_to, any_from});                         // mov
  if (op == 0x4778) {  // bx pc, by which Thumb code enters the PLT
    return plain(Jump{static_cast<CodePointer>(address + kThumbPcBias)});
  }
  if (is(0xff80, 0x4700)) return plain(Add{kPc, any_from});                            // bx
  if (is(0xff80, 0x4780)) return plain(Call{});                                        // blx
  if (is(0xf000, 0x9000)) return plain(Transfer{Bit(op, 11), kSp, byte * 4, 0, low});  // ldr, str
  if (is(0xf800, 0xa800)) return plain(Add{low, kSp, byte * 4});
  if (is(0xff00, 0xb000)) return plain(Add{kSp, kSp, negated_if(Bit(op, 7), Bits(op, 0, 7) * 4)});
  if (is(0xf500, 0xb100)) {  // cbz, cbnz
    return conditional(ThumbJump(address, Bits(op, 9, 1) << 6 | Bits(op, 3, 5) << 1));
  }
  if (is(0xf600, 0xb400)) {  // push, pop
    const bool is_pop = Bit(op, 11);
    const RegisterList list = byte | Bits(op, 8, 1) << (is_pop ? kPc : kLink);
    return plain(BlockTransfer(is_pop, kSp, list, {!is_pop, is_pop, true}));
  }
  if (is(0xff00, 0xbf00) && Bits(op, 0, 4) != 0) return plain(Condition{4 - std::countr_zero(op)});
  if (is(0xff00, 0xbe00) || is(0xff00, 0xde00)) return plain(Trap{});  // bkpt, udf
  if (is(0xf000, 0xd000) && !is(0xff00, 0xdf00)) {                     // b<cond>, but not svc
    return conditional(ThumbJump(address, SignExtended(byte << 1, 9)));
  }
  if (is(0xf800, 0xe000)) return plain(ThumbJump(address, SignExtended(op << 1, 12)));
  return plain(NoEffect{});
}

// The manual's ThumbExpandImm: a byte that is rotated, or repeated in a pattern.
uint32_t ExpandThumbImmediate(uint32_t encoded) {
  constexpr uint32_t kPatterns[] = {0x1, 0x00010001, 0x01000100, 0x01010101};
  if (encoded < 0x400) return Bits(encoded, 0, 8) * kPatterns[encoded >> 8];
  return std::rotr(0x80 | Bits(encoded, 0, 7), static_cast<int>(encoded >> 7));
}

Effect DecodeWideImmediate(uint32_t op) {
  const Register to = RegisterAt(op, 8);
  const Register from = RegisterAt(op, 16);
  const uint32_t encoded = Bits(op, 26, 1) << 11 | Bits(op, 12, 3) << 8 | Bits(op, 0, 8);
  if (to == kPc) return NoEffect{};  // A comparison.
  if ((op & 0x03e00000) == 0x01000000) return Add{to, from, ExpandThumbImmediate(encoded)};
  if ((op & 0x03e00000) == 0x01a00000) return Add{to, from, -ExpandThumbImmediate(encoded)};
  if ((op & 0x03f00000) == 0x02000000) return Add{to, from, encoded};   // addw
  if ((op & 0x03f00000) == 0x02a00000) return Add{to, from, -encoded};  // subw
  return Clobber{to};
}

Instruction DecodeWideBranch(uint32_t op, Word address) {
  const uint32_t sign = Bits(op, 26, 1);
  const uint32_t j1 = Bits(op, 13, 1);
  const uint32_t j2 = Bits(op, 11, 1);
  const uint32_t low = Bits(op, 0, 11) << 1;
  if (Bit(op, 14)) return {Call{}, 4};
  if (Bit(op, 12)) {
    const uint32_t high = sign << 2 | (j1 == sign) << 1 | (j2 == sign);
    return {ThumbJump(address, SignExtended(high << 22 | Bits(op, 16, 10) << 12 | low, 25)), 4};
  }
  if (Bits(op, 23, 3) != 7) {
    const uint32_t high = sign << 2 | j2 << 1 | j1;
    return {ThumbJump(address, SignExtended(high << 18 | Bits(op, 16, 6) << 12 | low, 21)), 4,
            true};
  }
  if ((op & 0xfff0f000) == 0xf7f0a000) return {Trap{}, 4};  // udf.w
  return {NoEffect{}, 4};
}

// `op` has the first halfword in its high bits.
Effect DecodeWide(uint32_t op, Word address, const ImageReader& image) {
  const auto is = [op](uint32_t mask, uint32_t value) { return (op & mask) == value; };
  const Register base = RegisterAt(op, 16);
  const Register data = RegisterAt(op, 12);
  const Register to = RegisterAt(op, 8);
  const bool is_load = Bit(op, 20);
  const uint32_t byte = Bits(op, 0, 8);
  const Indexing indexing{Bit(op, 24), Bit(op, 23), Bit(op, 21)};

  if (is(0xffffffe0, 0xe8dff000)) {  // tbb, tbh: any case will do, so take the first.
    const uint16_t entries = image.At<uint16_t>(address + kThumbPcBias).value_or(0);
    return ThumbJump(address, (Bit(op, 4) ? entries : entries & 0xff) * 2);
  }
  if (is(0xfe400000, 0xe8000000)) return BlockTransfer(is_load, base, Bits(op, 0, 16), indexing);
  if (is(0xfe400000, 0xe8400000) && (indexing.before || indexing.writes_back)) {  // ldrd, strd
    return IndexedTransfer(is_load, base, byte * 4, indexing, data, 1 << to);
  }
  if (is(0xffef70f0, 0xea4f0000)) return Add{to, RegisterAt(op, 0)};  // mov.w
  if (is(0xfe000000, 0xea000000) && to != kPc) return Clobber{to};    // Arithmetic on registers.
  if (is(0xee000000, 0xec000000)) {                                   // vpush, vpop and their kin
    return IndexedTransfer(is_load, base, byte * 4, indexing, std::nullopt);
  }
  if (is(0xf8008000, 0xf0000000)) return DecodeWideImmediate(op);
  if (is(0xffe00000, 0xf8c00000)) return Transfer{is_load, base, Bits(op, 0, 12), 0, data};
  if (is(0xffe00800, 0xf8400800) && base != kPc) {  // ldr, str with indexing
    return IndexedTransfer(is_load, base, byte, {Bit(op, 10), Bit(op, 9), Bit(op, 8)}, data);
  }
  if (is(0xfff00000, 0xf8500000)) return Clobber{data};  // Any other ldr.
  return NoEffect{};
}

// gcc compiles a switch that tbb cannot reach to `add rd, rm; bx rd`, followed by a table of the
// cases' distances from that table. `op` is the instruction at `address`.
std::optional<Jump> JumpToFirstCase(uint32_t op, Word address, const ImageReader& image) {
  constexpr int32_t kFarthestCase = 1 << 16;
  if ((op & 0xffc7) != 0x4700) return std::nullopt;
  const uint32_t add = image.At<uint16_t>(address - 2).value_or(0);
  if ((add & 0xffc7) != (0x4400 | Bits(op, 3, 3))) return std::nullopt;
  const Word table = (address + 4) & ~Word{3};
  const int32_t distance = image.At<int32_t>(table).value_or(0);
  if (distance % 2 == 0 || distance < -kFarthestCase || distance > kFarthestCase)
    return std::nullopt;
  return Jump{static_cast<CodePointer>(table + distance)};
}

}  // namespace

Instruction DecodeThumb(const ImageReader& image, Word address) {
  constexpr uint16_t kFirstWide = 0xe800;
  const std::optional<uint16_t> first = image.At<uint16_t>(address);
  if (first && *first < kFirstWide) {
    if (const std::optional<Jump> jump = JumpToFirstCase(*first, address, image)) return {*jump, 2};
    return DecodeNarrow(*first, address);
  }
  const std::optional<uint16_t> second = image.At<uint16_t>(address + 2);
  if (!first || !second) return {Trap{}, 2};
  const uint32_t op = uint32_t{*first} << 16 | *second;
  if ((op & 0xf8008000) == 0xf0008000) return DecodeWideBranch(op, address);
  return {DecodeWide(op, address, image), 4};
}

}  // namespace tickvm::arm32
