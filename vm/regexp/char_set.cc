#include "vm/regexp/char_set.h"

#include <algorithm>
#include <utility>

namespace tickvm::regexp {

CharSet::CharSet(Ranges ranges) : ranges_(std::move(ranges)) {
  if (ranges_.size() < 2) return;
  if (!std::ranges::is_sorted(ranges_)) std::sort(ranges_.begin(), ranges_.end());
  auto merged = ranges_.begin();
  for (const CharRange range : ranges_) {
    if (range.first <= merged->last + 1) {
      merged->last = std::max(merged->last, range.last);
    } else {
      *++merged = range;
    }
  }
  ranges_.erase(merged + 1, ranges_.end());
}

bool CharSet::Contains(char32_t c) const { return Overlaps({c, c}); }

bool CharSet::Overlaps(CharRange range) const {
  const auto candidate = std::partition_point(
      ranges_.begin(), ranges_.end(), [&](CharRange own) { return own.last < range.first; });
  return candidate != ranges_.end() && candidate->first <= range.last;
}

CharSet CharSet::Union(const CharSet& other) const {
  Ranges both = ranges_;
  other.AppendTo(both);
  return CharSet(std::move(both));
}

CharSet CharSet::Within(CharRange bounds) const {
  CharSet result;
  for (const CharRange range : ranges_) {
    const CharRange part{std::max(range.first, bounds.first), std::min(range.last, bounds.last)};
    if (part.first <= part.last) result.ranges_.push_back(part);
  }
  return result;
}

CharSet CharSet::Complement(char32_t max) const {
  CharSet result;
  char32_t next = 0;
  for (const CharRange range : ranges_) {
    if (range.first > max) break;
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= max) result.ranges_.push_back({next, max});
  return result;
}

}  // namespace tickvm::regexp
