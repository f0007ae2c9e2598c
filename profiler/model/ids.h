// Conversions between a profile's typed ids and positions in its tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tickvm {

template <typename Id>
requires std::is_enum_v<Id>
constexpr size_t IndexOf(Id id) { return static_cast<size_t>(id); }

// Two 32-bit ids as one hash key.
template <typename High, typename Low>
constexpr uint64_t IdPair(High high, Low low) {
  return uint64_t{IndexOf(high)} << 32 | IndexOf(low);
}

}  // namespace tickvm
