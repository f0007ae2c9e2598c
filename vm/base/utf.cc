#include "vm/base/utf.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace tickvm {
namespace {

// ICU's functions count in int32_t, which the UTF-8 of the longest string overflows. Its macros
// take any index.
template <typename Unit>
std::string EncodeAsUtf8(std::span<const Unit> units) {
  constexpr size_t kMostBytesPerUnit = sizeof(Unit) == 1 ? 2 : 3;
  std::string utf8(units.size() * kMostBytesPerUnit, 0);
  char* const bytes = utf8.data();
  size_t size = 0;
  for (size_t i = 0; i < units.size();) {
    UChar32 code_point;
    U16_NEXT_OR_FFFD(units, i, units.size(), code_point);
    U8_APPEND_UNSAFE(bytes, size, code_point);
  }
  utf8.resize(size);
  return utf8;
}

}  // namespace

std::u16string Utf8ToUtf16(std::string_view utf8) {
  std::u16string utf16(utf8.size(), 0);
  size_t length = 0;
  for (size_t i = 0; i < utf8.size();) {
    UChar32 code_point;
    U8_NEXT_OR_FFFD(utf8, i, utf8.size(), code_point);
    U16_APPEND_UNSAFE(utf16, length, code_point);
  }
  utf16.resize(length);
  return utf16;
}

std::string Utf16ToUtf8(std::u16string_view utf16) { return EncodeAsUtf8(std::span(utf16)); }

std::string Latin1ToUtf8(std::string_view latin1) {
  return EncodeAsUtf8(std::span(reinterpret_cast<const uint8_t*>(latin1.data()), latin1.size()));
}

}  // namespace tickvm
