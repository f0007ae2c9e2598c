// Converts between the host's text, which is UTF-8, and JavaScript's. What is ill-formed, such as
// a lone surrogate, becomes U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace tickvm {

std::u16string Utf8ToUtf16(std::string_view utf8);
std::string Utf16ToUtf8(std::u16string_view utf16);
std::string Latin1ToUtf8(std::string_view latin1);

}  // namespace tickvm
