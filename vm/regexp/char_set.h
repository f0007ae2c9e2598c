// A set of characters, held as ranges that are sorted and neither overlap nor touch.

#pragma once

#include <absl/container/inlined_vector.h>

#include <compare>
#include <initializer_list>
#include <span>

namespace tickvm::regexp {

inline constexpr char32_t kMaxLatin1 = 0xFF;
inline constexpr char32_t kMaxUnit = 0xFFFF;
inline constexpr char32_t kMaxCodePoint = 0x10FFFF;

// Both ends are included.
struct CharRange {
  char32_t first;
  char32_t last;

  auto operator<=>(const CharRange&) const = default;
};

class CharSet {
 public:
  // Room for \w and \W.
  using Ranges = absl::InlinedVector<CharRange, 5>;

  CharSet() = default;
  // The ranges may come in any order and may overlap.
  explicit CharSet(Ranges ranges);
  CharSet(std::initializer_list<CharRange> ranges) : CharSet(Ranges(ranges)) {}

  bool Contains(char32_t c) const;
  bool Overlaps(CharRange range) const;

  CharSet Union(const CharSet& other) const;
  CharSet Within(CharRange bounds) const;
  // The characters up to `max` that are not in the set.
  CharSet Complement(char32_t max = kMaxCodePoint) const;

  void AppendTo(Ranges& ranges) const {
    ranges.insert(ranges.end(), ranges_.begin(), ranges_.end());
  }
  std::span<const CharRange> ranges() const { return {ranges_.data(), ranges_.size()}; }
  bool empty() const { return ranges_.empty(); }

  bool operator==(const CharSet& other) const { return ranges_ == other.ranges_; }
  bool operator<(const CharSet& other) const { return ranges_ < other.ranges_; }
  template <typename H>
  friend H AbslHashValue(H state, const CharSet& set) {
    for (const CharRange range : set.ranges_) {
      state = H::combine(std::move(state), uint64_t{range.first} << 32 | range.last);
    }
    return state;
  }

 private:
  Ranges ranges_;
};

}  // namespace tickvm::regexp
