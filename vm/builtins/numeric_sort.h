// Sorts a typed array's elements by value, with -0 before 0 and NaN last.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <type_traits>

#include "vm/builtins/typed_array_elements.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

// An unsigned integer of the element's width that orders as the element does.
template <typename T>
uint64_t NumericSortKey(T element) {
  constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(T) - 1);
  if constexpr (kIsFloatElement<T>) {
    using Bits =
        std::conditional_t<sizeof(T) == sizeof(uint16_t), uint16_t,
                           std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>>;
    const auto bits = std::bit_cast<Bits>(element);
    return static_cast<Bits>(std::isnan(static_cast<double>(element)) ? ~Bits{0}
                             : bits & kSign                           ? ~bits
                                                                      : bits | kSign);
  } else {
    return static_cast<uint64_t>(element) + (std::is_signed_v<T> ? kSign : 0);
  }
}

// One stable pass for each byte of the keys in which they differ. Can collect; if it is stopped,
// the elements are all still there.
template <typename T>
Result<void> SortNumerically(Isolate& vm, std::span<T> elements) {
  constexpr size_t kShortLength = 24 * sizeof(T);
  if (elements.size() <= kShortLength) {
    std::ranges::sort(elements, {}, NumericSortKey<T>);
    return {};
  }
  const auto scratch = std::make_unique_for_overwrite<T[]>(elements.size());
  for (size_t shift = 0; shift < 8 * sizeof(T); shift += 8) {
    TRY(CheckInterrupts(vm));
    const auto digit = [shift](T x) { return static_cast<uint8_t>(NumericSortKey(x) >> shift); };
    std::array<uint32_t, UINT8_MAX + 1> places{};
    for (const T element : elements) ++places[digit(element)];
    if (places[digit(elements[0])] == elements.size()) continue;
    std::exclusive_scan(places.begin(), places.end(), places.begin(), uint32_t{0});
    for (const T element : elements) scratch[places[digit(element)]++] = element;
    std::copy_n(scratch.get(), elements.size(), elements.begin());
  }
  return {};
}

}  // namespace tickvm::js
