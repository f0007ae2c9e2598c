// The bulk of Base64, 32 digits at a time. Each function stops where it cannot go on, and gives the
// number of groups (three bytes, or four digits) that it did.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace shell {

size_t EncodeBase64Blocks(std::string_view bytes, char digit_62, char digit_63, char* out);
size_t DecodeBase64Blocks(std::string_view digits, std::span<char> out);

}  // namespace shell
