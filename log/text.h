// Text on its way out of a log and onto a terminal.

#pragma once

#include <string>
#include <string_view>

namespace tickvm {

// A field as it stands in the log.
struct EscapedText {
  std::string_view raw;

  // Always valid UTF-8: a bad byte or a lone surrogate becomes U+FFFD. A backslash that begins no
  // escape stays, because V8 writes function names raw.
  std::string Unescape() const;
};

// Spells control characters, and bytes that are not UTF-8, as escapes.
std::string Printable(std::string_view text);

// JavaScript's `<` on two strings given in UTF-8.
bool LessByUtf16(std::string_view a, std::string_view b);

}  // namespace tickvm
