#include "vm/builtins/substitution.h"

#include <algorithm>
#include <optional>

#include "vm/builtins/string_search.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {

bool IsLiteralReplacement(String* text) {
  return text->View().Visit(
      [](auto units) { return std::find(units.begin(), units.end(), '$') == units.end(); });
}

Result<String*> SpliceString(Isolate& vm, String* subject, uint32_t start, uint32_t end,
                             String* replacement) {
  String* const head = TRY(String::Concat(vm, subject->Substring(0, start), replacement));
  return String::Concat(vm, head, subject->Substring(end, subject->length));
}

Substitution::Substitution(Handle<String> text, uint64_t group_count, bool has_names)
    : text_(text) {
  const StringView units = text->View();
  const auto digit_at = [&](uint32_t i) -> std::optional<uint32_t> {
    if (i >= units.length || units[i] < '0' || units[i] > '9') return std::nullopt;
    return units[i] - '0';
  };
  uint32_t literal_start = 0;
  uint32_t i = 0;
  // Ends the literal text at the `$` that `i` is at, and goes on at `next`.
  const auto add = [&](Part part, uint32_t next) {
    if (i > literal_start) parts_.push_back({Kind::kLiteral, literal_start, i - literal_start});
    parts_.push_back(part);
    literal_start = i = next;
  };
  while (i + 1 < units.length) {
    const char16_t code = units[i] == '$' ? units[i + 1] : 0;
    const uint32_t before = i;
    if (code == '$') {
      add({Kind::kLiteral, i, 1}, i + 2);
    } else if (code == '&') {
      add({Kind::kGroup, 0}, i + 2);
    } else if (code == '`' || code == '\'') {
      add({code == '`' ? Kind::kPrefix : Kind::kSuffix}, i + 2);
    } else if (code == '<' && has_names) {
      const std::optional<uint32_t> close = FindText(units, ViewOf(">"), i + 2);
      has_names = close.has_value();
      if (close) add({Kind::kNamedGroup, i + 2, *close - i - 2}, *close + 1);
    } else if (code >= '0' && code <= '9') {
      const uint32_t first = code - '0';
      const std::optional<uint32_t> second = digit_at(i + 2);
      const bool two_digits = second && first * 10 + *second < group_count;
      const uint32_t group = two_digits ? first * 10 + *second : first;
      if (group != 0 && group < group_count) add({Kind::kGroup, group}, i + 2 + two_digits);
    }
    if (i == before) ++i;
  }
  if (literal_start < units.length) {
    parts_.push_back({Kind::kLiteral, literal_start, units.length - literal_start});
  }
}

}  // namespace tickvm::js
