#include <unicode/utf16.h>

#include <algorithm>
#include <utility>

#include "vm/objects/string.h"
#include "vm/objects/string_limit.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

void CopyToBuffer(StringView text, Latin1* buffer, size_t offset, bool two_byte) {
  if (two_byte) return CopyUnits(text, reinterpret_cast<char16_t*>(buffer) + offset);
  CopyUnits(text, buffer + offset);
}

}  // namespace

void StringBuilder::Reallocate(size_t capacity, bool two_byte) {
  auto buffer = std::make_unique_for_overwrite<Latin1[]>(capacity << two_byte);
  CopyToBuffer(View(), buffer.get(), 0, two_byte);
  owned_units_ = std::move(buffer);
  units_ = owned_units_.get();
  two_byte_ = two_byte;
  capacity_ = capacity;
  latin1_capacity_ = two_byte ? 0 : capacity;
}

void StringBuilder::AppendSlow(StringView text) {
  const size_t end = length_ + text.length;
  overflowed_ = overflowed_ || end > String::kMaxLength;
  if (overflowed_) return;
  const bool two_byte = two_byte_ || !FitsLatin1(text);
  if (end > capacity_) {
    Reallocate(std::clamp<size_t>(2 * capacity_, end, String::kMaxLength), two_byte);
  } else if (two_byte != two_byte_) {
    Reallocate(capacity_, two_byte);
  }
  CopyToBuffer(text, units_, std::exchange(length_, end), two_byte);
}

void StringBuilder::AppendCodePoint(char32_t code_point) {
  if (U_IS_BMP(code_point)) return AppendCodeUnit(static_cast<char16_t>(code_point));
  AppendCodeUnit(U16_LEAD(code_point));
  AppendCodeUnit(U16_TRAIL(code_point));
}

Result<String*> StringBuilder::Finish(Isolate& vm) {
  TRY(CheckStringLength(vm, *this));
  return String::New(vm, View());
}

}  // namespace tickvm::js
