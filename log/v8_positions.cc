#include "log/v8_positions.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace tickvm {
namespace {

// `C<code offset>O<source offset>[I<inlining>]`, or the same with `F<function>` for an inlining.
struct V8Position {
  int64_t head = 0;
  int64_t source_offset = 0;
  std::optional<int64_t> inlining;
};

std::optional<int64_t> TakeTaggedNumber(std::string_view& text, char tag) {
  if (!text.starts_with(tag)) return std::nullopt;
  int64_t value = 0;  // V8 omits the number of an inlining that has no function.
  const char* const end = text.data() + text.size();
  text = {std::from_chars(text.data() + 1, end, value).ptr, end};
  return value;
}

std::vector<V8Position> ParseV8Positions(std::string_view text, char head_tag) {
  std::vector<V8Position> positions;
  while (const std::optional<int64_t> head = TakeTaggedNumber(text, head_tag)) {
    positions.push_back(
        {*head, TakeTaggedNumber(text, 'O').value_or(-1), TakeTaggedNumber(text, 'I')});
  }
  return positions;
}

// Takes ":123" from the end of `text`.
std::optional<int> TakeTrailingNumber(std::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  int number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, number);
  if (error != std::errc() || stop != end || number < 0) return std::nullopt;
  text = text.substr(0, colon);
  return number;
}

}  // namespace

std::optional<LineEntry> TakeLineAndColumn(std::string_view& name) {
  const std::optional<int> column = TakeTrailingNumber(name);
  const std::optional<int> line = TakeTrailingNumber(name);
  if (!line || !column) return std::nullopt;
  return LineEntry{.line = *line, .column = *column};
}

LineEntry LoggedScript::Locate(uint32_t source_offset) {
  if (!lines_) lines_.emplace(info_->source);
  const auto [line, column] = lines_->Locate(source_offset);
  return {.line = line, .column = column};
}

std::vector<LineEntry> V8PositionTable::Decode() const {
  const std::vector<V8Position> inlinings = ParseV8Positions(inlinings_, 'F');
  std::vector<LineEntry> entries;
  for (const V8Position& position : ParseV8Positions(positions_, 'C')) {
    const V8Position* outermost = &position;
    // Counting the steps ends the loop on a corrupt, cyclic chain.
    for (size_t steps = 0; outermost->inlining && steps < inlinings.size(); ++steps) {
      if (static_cast<size_t>(*outermost->inlining) >= inlinings.size()) break;
      outermost = &inlinings[*outermost->inlining];
    }
    if (outermost->inlining || outermost->source_offset < 0 || position.head < 0) continue;
    LineEntry entry = script_->Locate(outermost->source_offset);
    // V8 logs return addresses as they are, and each belongs to the instruction before it.
    entry.code_offset = position.head + (is_machine_code_ ? 1 : 0);
    if (!entries.empty() && entry.code_offset < entries.back().code_offset) continue;
    entries.push_back(entry);
  }
  return entries;
}

}  // namespace tickvm
