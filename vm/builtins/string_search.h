// Finds one text in another, in time linear in their lengths whatever they hold.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/objects/string.h"

namespace tickvm::js {

// The first occurrence that starts at or after `from`.
std::optional<uint32_t> FindText(StringView text, StringView wanted, uint32_t from);
// The last occurrence that starts at or before `from`.
std::optional<uint32_t> FindLastText(StringView text, StringView wanted, uint32_t from);

}  // namespace tickvm::js
