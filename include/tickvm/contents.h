// The bytes of a buffer and the code units of a string, with no copy and no conversion.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "absl/status/statusor.h"
#include "tickvm/value.h"

namespace tickvm {

class Vm;

// The memory of a typed array or an ArrayBuffer. It does not move, and lasts while the buffer is
// alive and no script resizes or detaches it.
std::optional<std::span<char>> BytesOf(const Value& value);
// A Uint8Array of zeros, to be filled through BytesOf().
absl::StatusOr<Value> NewZeroedBytes(Vm& vm, size_t size);

// Latin-1 or UTF-16, as the string happens to be stored.
using CodeUnits = std::variant<std::string_view, std::u16string_view>;

// Nothing unless `value` is a string. The view lasts only until the next call of the VM.
std::optional<CodeUnits> UnitsOf(const Value& value);
// Unlike Vm::NewString, this can make a lone surrogate. `units` must not come from UnitsOf().
absl::StatusOr<Value> NewStringOfUnits(Vm& vm, CodeUnits units);

}  // namespace tickvm
