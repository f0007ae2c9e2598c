// Hexadecimal and Base64, as forgiving as Node's: decoding never fails. Each function gives the
// number of bytes that it wrote.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace shell {

size_t EncodeHex(std::string_view bytes, char* out);
// Stops at the first pair that is not two digits.
size_t DecodeHex(std::string_view digits, std::span<char> out);

// The form for URLs has no padding.
size_t EncodeBase64(std::string_view bytes, bool for_url, char* out);
// Takes both alphabets, skips other characters, and stops at "=".
size_t DecodeBase64(std::string_view digits, std::span<char> out);

}  // namespace shell
