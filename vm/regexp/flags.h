// The flags of a regular expression.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tickvm::regexp {

// In the order of Flags::kLetters, which is the order that RegExp.prototype.flags uses.
enum class Flag : uint8_t {
  kHasIndices,
  kGlobal,
  kIgnoreCase,
  kMultiline,
  kDotAll,
  kUnicode,
  kUnicodeSets,
  kSticky,
};

class Flags {
 public:
  static constexpr std::u16string_view kLetters = u"dgimsuvy";

  // Returns nothing if a letter is unknown or repeated, or for both u and v.
  static constexpr std::optional<Flags> Parse(std::u16string_view letters) {
    Flags flags;
    for (const char16_t letter : letters) {
      const size_t index = kLetters.find(letter);
      if (index == kLetters.npos || flags.Has(static_cast<Flag>(index))) return std::nullopt;
      flags.bits_ |= 1 << index;
    }
    if (flags.Has(Flag::kUnicode) && flags.Has(Flag::kUnicodeSets)) return std::nullopt;
    return flags;
  }

  constexpr bool Has(Flag flag) const { return (bits_ >> static_cast<int>(flag) & 1) != 0; }
  // Whether the pattern and its subjects are read as code points.
  constexpr bool EitherUnicode() const { return Has(Flag::kUnicode) || Has(Flag::kUnicodeSets); }
  constexpr Flags With(Flag flag) const {
    Flags more = *this;
    more.bits_ |= 1 << static_cast<int>(flag);
    return more;
  }
  constexpr Flags Without(Flag flag) const {
    Flags rest = *this;
    rest.bits_ &= ~(1 << static_cast<int>(flag));
    return rest;
  }
  constexpr uint8_t bits() const { return bits_; }

 private:
  uint8_t bits_ = 0;
};

}  // namespace tickvm::regexp
