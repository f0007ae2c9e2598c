// Finds one text in another, in time linear in their lengths whatever they hold.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/objects/string.h"

namespace tickvm::js {

inline constexpr uint32_t kTextNotFound = UINT32_MAX;
// The first occurrence that starts at or after `from`, or kTextNotFound.
uint32_t IndexOfText(StringView text, StringView wanted, uint32_t from);
// The last occurrence that starts at or before `from`, or kTextNotFound.
uint32_t LastIndexOfText(StringView text, StringView wanted, uint32_t from);

inline std::optional<uint32_t> FindText(StringView text, StringView wanted, uint32_t from) {
  const uint32_t index = IndexOfText(text, wanted, from);
  return index != kTextNotFound ? std::optional(index) : std::nullopt;
}

}  // namespace tickvm::js
