// UTF-8 into and out of memory that the caller has. What is ill-formed becomes U+FFFD.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tickvm/contents.h"
#include "tools/tickvm/common/names.h"

namespace shell {

inline char16_t UnitAt(std::string_view latin1, size_t i) {
  return static_cast<uint8_t>(latin1[i]);
}
inline char16_t UnitAt(std::u16string_view utf16, size_t i) { return utf16[i]; }

bool IsAsciiText(std::string_view bytes);
bool IsUtf8Text(std::string_view bytes);

size_t Utf8LengthOf(CodeUnits text);
// Writes as many whole characters as fit, and gives the number of bytes.
size_t WriteUtf8(CodeUnits text, std::span<char> out);
// `out` has room for a unit for each byte. Gives the number of units.
size_t ReadUtf8(std::string_view bytes, char16_t* out);

}  // namespace shell
