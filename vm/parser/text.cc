#include "vm/parser/text.h"

#include "vm/base/utf.h"

namespace tickvm::parser {

bool Text::operator==(const Text& other) const {
  if (size_ != other.size_) return false;
  if (!is_two_byte_ && !other.is_two_byte_) return latin1() == other.latin1();
  for (uint32_t i = 0; i < size_; ++i) {
    if ((*this)[i] != other[i]) return false;
  }
  return true;
}

std::u16string Text::ToUtf16() const {
  if (is_two_byte_) return std::u16string(utf16());
  const auto* units = static_cast<const uint8_t*>(data_);
  return {units, units + size_};
}

std::string Text::ToUtf8() const {
  return is_two_byte_ ? Utf16ToUtf8(utf16()) : Latin1ToUtf8(latin1());
}

}  // namespace tickvm::parser
