#include "vm/builtins/string_search.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <limits>
#include <span>
#include <vector>

namespace tickvm::js {
namespace {

// The quick searches give way to KnuthMorrisPratt() once they have compared this many units in
// vain, beyond a few for each unit passed.
constexpr int64_t kFreeComparisons = 512;
constexpr int64_t kComparisonsPerUnit = 4;

// Returns the offset of the first occurrence.
template <typename TextIterator, typename WantedIterator>
uint32_t KnuthMorrisPratt(TextIterator text, uint32_t text_length, WantedIterator wanted,
                          uint32_t length) {
  // The length of the longest proper prefix that also ends at each index.
  std::vector<uint32_t> borders(length);
  const auto extend = [&](uint32_t matched, char16_t unit) {
    while (matched > 0 && wanted[matched] != unit) matched = borders[matched - 1];
    return wanted[matched] == unit ? matched + 1 : 0;
  };
  for (uint32_t i = 1; i < length; ++i) borders[i] = extend(borders[i - 1], wanted[i]);
  for (uint32_t i = 0, matched = 0; i < text_length; ++i) {
    matched = extend(matched, text[i]);
    if (matched == length) return i + 1 - length;
  }
  return kTextNotFound;
}

template <typename Unit, typename WantedUnit>
uint32_t CommonPrefixLength(const Unit* text, std::span<const WantedUnit> wanted) {
  return std::mismatch(wanted.begin(), wanted.end(), text).first - wanted.begin();
}

// The first index from `start` to `last` that has `head`, with `tail` at `distance` beyond it.
// Above `last` if there is none.
template <typename Unit>
uint32_t FindEnds(const Unit* text, uint32_t start, uint32_t last, Unit head, Unit tail,
                  uint32_t distance) {
  using Block [[gnu::vector_size(16)]] = Unit;
  using Halves [[gnu::vector_size(16)]] = uint64_t;
  constexpr uint32_t kLanes = sizeof(Block) / sizeof(Unit);
  constexpr int kLaneBits = 8 * sizeof(Unit);
  for (; start + kLanes - 1 <= last; start += kLanes) {
    Block heads;
    Block tails;
    std::memcpy(&heads, text + start, sizeof(Block));
    std::memcpy(&tails, text + start + distance, sizeof(Block));
    const auto hits = std::bit_cast<Halves>((heads == head) & (tails == tail));
    if ((hits[0] | hits[1]) == 0) continue;
    return start +
           (hits[0] != 0 ? std::countr_zero(hits[0]) : 64 + std::countr_zero(hits[1])) / kLaneBits;
  }
  while (start <= last && (text[start] != head || text[start + distance] != tail)) ++start;
  return start;
}

template <typename Unit, typename WantedUnit>
uint32_t FindUnits(std::span<const Unit> text, std::span<const WantedUnit> wanted, uint32_t from) {
  if (std::max(wanted.front(), wanted.back()) > std::numeric_limits<Unit>::max()) {
    return kTextNotFound;
  }
  if (sizeof(Unit) == 1 && wanted.size() == 1) {
    const void* const found = std::memchr(&text[from], wanted.front(), text.size() - from);
    if (found == nullptr) return kTextNotFound;
    return static_cast<const Unit*>(found) - text.data();
  }
  const uint32_t last = text.size() - wanted.size();
  int64_t wasted = 0;
  uint32_t i = from;
  for (; wasted < kFreeComparisons + kComparisonsPerUnit * (i - from); ++i) {
    i = FindEnds<Unit>(text.data(), i, last, wanted.front(), wanted.back(), wanted.size() - 1);
    if (i > last) return kTextNotFound;
    const uint32_t common = CommonPrefixLength(&text[i], wanted);
    if (common == wanted.size()) return i;
    wasted += common;
  }
  const uint32_t offset =
      KnuthMorrisPratt(text.data() + i, text.size() - i, wanted.data(), wanted.size());
  return offset == kTextNotFound ? offset : i + offset;
}

template <typename Unit, typename WantedUnit>
uint32_t FindLastUnits(std::span<const Unit> text, std::span<const WantedUnit> wanted,
                       uint32_t from) {
  int64_t wasted = 0;
  uint32_t i = from;
  for (; wasted < kFreeComparisons + kComparisonsPerUnit * (from - i); --i) {
    while (i > 0 && text[i] != wanted.front()) --i;
    const uint32_t common = CommonPrefixLength(&text[i], wanted);
    if (common == wanted.size()) return i;
    if (i == 0) return kTextNotFound;
    wasted += common;
  }
  const std::span<const Unit> rest = text.first(i + wanted.size());
  const uint32_t offset =
      KnuthMorrisPratt(rest.rbegin(), rest.size(), wanted.rbegin(), wanted.size());
  return offset == kTextNotFound ? offset : i - offset;
}

}  // namespace

uint32_t IndexOfText(StringView text, StringView wanted, uint32_t from) {
  if (uint64_t{from} + wanted.length > text.length) return kTextNotFound;
  if (wanted.length == 0) return from;
  return text.Visit([&](auto units) {
    return wanted.Visit([&](auto wanted_units) { return FindUnits(units, wanted_units, from); });
  });
}

uint32_t LastIndexOfText(StringView text, StringView wanted, uint32_t from) {
  if (wanted.length > text.length) return kTextNotFound;
  from = std::min(from, text.length - wanted.length);
  if (wanted.length == 0) return from;
  return text.Visit([&](auto units) {
    return wanted.Visit(
        [&](auto wanted_units) { return FindLastUnits(units, wanted_units, from); });
  });
}

}  // namespace tickvm::js
