// Text from one of ICU's formatters together with its fields, which is what the `ToParts` methods
// cut into parts.
#pragma once

#include <absl/functional/function_ref.h>
#include <unicode/uformattedvalue.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/objects/array.h"

namespace tickvm::js::intl {

// Each method that gives a string has a twin that gives parts.
enum class Output : bool { kString, kParts };

std::u16string_view TextOf(const UFormattedValue* value);

struct FormattedText {
  struct Field {
    bool Contains(int32_t index) const { return index >= begin && index < end; }

    // Such as "integer"; empty if it is to be a literal.
    std::string_view type{};
    int32_t begin = 0;
    int32_t end = 0;
  };

  // Where a range shows its start and its end. Both are empty if it shows the two as one.
  using Ends = std::array<Field, 2>;
  static Ends EndsOf(const UFormattedValue* range, UFieldCategory category);

  // `type_of` names ICU's fields of this category.
  static FormattedText From(
      const UFormattedValue* value, UFieldCategory category,
      absl::FunctionRef<std::string_view(int32_t field, int32_t begin)> type_of);

  // An array of `{type, value}`. The parts of a range also say which end they come from, and
  // with a `unit` those that are no literals have that.
  JSArray* ToParts(Isolate& vm, std::string_view unit = {}) const;

  std::u16string text{};
  // They may nest, as a group separator does in an integer. The outer one is first.
  std::vector<Field> fields{};
  // Only of a range.
  std::optional<Ends> ends{};
};

}  // namespace tickvm::js::intl
