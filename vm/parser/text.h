// Text as the parser sees it: a view of Latin-1 or UTF-16 code units, and interned names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/parser/token.h"

namespace tickvm::parser {

struct Variable;

// An offset into the source, in code units.
using Position = uint32_t;

// Does not own its code units. Two-byte text may happen to hold only Latin-1.
class Text {
 public:
  constexpr Text() = default;
  constexpr explicit Text(std::string_view latin1)
      : data_(latin1.data()), size_(static_cast<uint32_t>(latin1.size())) {}
  constexpr explicit Text(std::u16string_view utf16)
      : data_(utf16.data()), size_(static_cast<uint32_t>(utf16.size())), is_two_byte_(true) {}

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool is_two_byte() const { return is_two_byte_; }
  std::string_view latin1() const { return {static_cast<const char*>(data_), size_}; }
  std::u16string_view utf16() const { return {static_cast<const char16_t*>(data_), size_}; }

  char16_t operator[](uint32_t index) const {
    return is_two_byte_ ? static_cast<const char16_t*>(data_)[index]
                        : static_cast<const uint8_t*>(data_)[index];
  }
  Text Slice(Position start, Position end) const {
    return is_two_byte_ ? Text(utf16().substr(start, end - start))
                        : Text(latin1().substr(start, end - start));
  }
  bool operator==(const Text& other) const;

  std::u16string ToUtf16() const;
  // A lone surrogate becomes U+FFFD.
  std::string ToUtf8() const;

 private:
  const void* data_ = "";
  uint32_t size_ = 0;
  bool is_two_byte_ = false;
};

// A name, interned in its script's table: within one parse, equal names are the same Atom.
// Its text is Latin-1 whenever it can be. Private names include their '#'.
struct Atom {
  Text text;
  uint32_t hash = 0;
  Token keyword = Token::kIdentifier;

  // Working state of the parse in progress; see ScopeAnalyzer.
  mutable uint32_t reference_index = 0;
  mutable Variable* binding = nullptr;
};

}  // namespace tickvm::parser
