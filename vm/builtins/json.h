// Reading and writing JSON. Nesting is limited only by the stack, past which it is a RangeError.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/string.h"

namespace tickvm::js {

Result<Value> ParseJson(Isolate& vm, Handle<String> text);
// A string, or undefined.
Result<Value> StringifyJson(Isolate& vm, Handle<> value, Handle<> replacer, Handle<> space);

// The letters that may follow a backslash, and the units that they stand for.
inline constexpr std::string_view kJsonEscapeLetters = "\"\\bfnrt/";
inline constexpr std::string_view kJsonEscapedUnits = "\"\\\b\f\n\r\t/";

// The first quote, backslash or control character, or in UTF-16 the first surrogate; else `end`.
template <typename Unit>
const Unit* SkipPlainJsonText(const Unit* next, const Unit* end) {
  if constexpr (sizeof(Unit) == 1) {
    constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
    const auto below = [](uint64_t bytes, uint8_t limit) {
      return (bytes - kOnes * limit) & ~bytes & kOnes * 0x80;
    };
    for (uint64_t bytes; end - next >= 8; next += 8) {
      std::memcpy(&bytes, next, sizeof(bytes));
      const uint64_t found =
          below(bytes, ' ') | below(bytes ^ kOnes * '"', 1) | below(bytes ^ kOnes * '\\', 1);
      if (found != 0) return next + std::countr_zero(found) / 8;
    }
  }
  while (next != end && *next >= ' ' && *next != '"' && *next != '\\' &&
         (*next & 0xF800) != 0xD800) {
    ++next;
  }
  return next;
}

}  // namespace tickvm::js
