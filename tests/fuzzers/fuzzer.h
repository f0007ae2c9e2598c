// What the libFuzzer harnesses share. Each defines Fuzz, and includes this once.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace tickvm {

void Fuzz(std::string_view input);

inline void Require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "This does not hold: %s\n", property);
  std::abort();
}

// Reads bytes as Latin-1, except that the top sixteen stand for units that UTF-16 code must mind.
inline std::u16string WidenWithOddUnits(std::string_view bytes) {
  constexpr std::u16string_view kOddUnits =
      u"\xD83D\xDE00\xD801\xDC00\xDC28\u2028\u2029\uFEFF\u200D\u017F\u212A\u0130\u03A3\u03C2\u4E2D"
      u"\xFFFF";
  constexpr size_t kFirstOddByte = 0x100 - kOddUnits.size();
  std::u16string text;
  for (const uint8_t byte : bytes) {
    text.push_back(byte < kFirstOddByte ? byte : kOddUnits[byte - kFirstOddByte]);
  }
  return text;
}

}  // namespace tickvm

// NOLINTNEXTLINE(misc-definitions-in-headers): each harness is a program of one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tickvm::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
