// Reads the numbers and pointers of .eh_frame from an image, one after another.
//
// After any failure ok() is false and all reads give zero, so callers check once, at the end.

#pragma once

#include <cstdint>
#include <optional>

#include "profiler/unwind/image_reader.h"

namespace tickvm {

class DwarfCursor {
 public:
  // The low half of a pointer's encoding gives its size, and the high half what it counts from.
  enum Encoding : uint8_t {
    kNative = 0x00,
    kUleb = 0x01,
    kU16 = 0x02,
    kU32 = 0x03,
    kU64 = 0x04,
    kSleb = 0x09,
    kS16 = 0x0a,
    kS32 = 0x0b,
    kS64 = 0x0c,
    kSizeMask = 0x0f,
    kFromItself = 0x10,
    kFromIndex = 0x30,
    kBaseMask = 0x70,
  };

  DwarfCursor(const ImageReader& image, Word address) : image_(image), address_(address) {}

  bool ok() const { return ok_; }
  void Fail() { ok_ = false; }
  Word address() const { return address_; }
  void MoveTo(Word address) { address_ = address; }

  template <typename T>
  T Fixed() {
    const std::optional<T> value = ok_ ? image_.At<T>(address_) : std::nullopt;
    address_ += sizeof(T);
    ok_ = value.has_value();
    return value.value_or(0);
  }
  uint8_t Byte() { return Fixed<uint8_t>(); }
  uint64_t Unsigned() { return Leb128(/*is_signed=*/false); }
  int64_t Signed() { return static_cast<int64_t>(Leb128(/*is_signed=*/true)); }

  // Ignores the encoding's base.
  Word Number(uint8_t encoding);
  Word Pointer(uint8_t encoding);

 private:
  uint64_t Leb128(bool is_signed);

  const ImageReader& image_;
  Word address_;
  bool ok_ = true;
};

}  // namespace tickvm
