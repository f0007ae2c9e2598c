#include "profiler/unwind/dwarf_cursor.h"

namespace tickvm {

Word DwarfCursor::Number(uint8_t encoding) {
  switch (encoding & kSizeMask) {
    case kNative:
      return Fixed<Word>();
    case kUleb:
      return Unsigned();
    case kSleb:
      return Signed();
    case kU16:
      return Fixed<uint16_t>();
    case kS16:
      return Fixed<int16_t>();
    case kU32:
      return Fixed<uint32_t>();
    case kS32:
      return Fixed<int32_t>();
    case kU64:
    case kS64:
      return Fixed<uint64_t>();
    default:
      Fail();
      return 0;
  }
}

Word DwarfCursor::Pointer(uint8_t encoding) {
  const int base = encoding & kBaseMask;
  if (base != 0 && base != kFromItself) Fail();
  const Word origin = base == kFromItself ? address_ : image_.layout().bias;
  return origin + Number(encoding);
}

uint64_t DwarfCursor::Leb128(bool is_signed) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64;) {
    const uint8_t byte = Byte();
    value |= uint64_t{byte & 0x7fu} << shift;
    shift += 7;
    if (byte & 0x80) continue;
    if (is_signed && (byte & 0x40) && shift < 64) value |= ~uint64_t{0} << shift;
    return value;
  }
  Fail();
  return 0;
}

}  // namespace tickvm
