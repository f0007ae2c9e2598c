#include "vm/parser/text.h"

#include <unicode/ustring.h>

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
  const std::u16string units = ToUtf16();
  std::string result(3 * units.size(), '\0');
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8WithSub(result.data(), static_cast<int32_t>(result.size()), &length, units.data(),
                     static_cast<int32_t>(units.size()), 0xFFFD, nullptr, &status);
  result.resize(length);
  return result;
}

}  // namespace tickvm::parser
