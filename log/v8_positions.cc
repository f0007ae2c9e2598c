#include "log/v8_positions.h"

#include <charconv>

namespace tickvm {
namespace {

constexpr int64_t kNoNumber = -1;

std::optional<int64_t> TakeTaggedNumber(std::string_view& text, char tag) {
  if (!text.starts_with(tag)) return std::nullopt;
  int64_t value = kNoNumber;
  const char* const end = text.data() + text.size();
  text = {std::from_chars(text.data() + 1, end, value).ptr, end};
  return value;
}

}  // namespace

LineEntry LoggedScript::Locate(uint32_t source_offset) {
  if (info_->source.empty()) return {};
  if (!lines_) lines_.emplace(info_->source);
  const auto [line, column] = lines_->Locate(source_offset);
  return {.line = line, .column = column};
}

// `C<code offset>O<source offset>[I<inlining>]`. An inlining has `F<callee>` for its head, and the
// position of its call.
struct V8PositionTable::Position {
  int64_t head;
  int64_t source_offset;
  int64_t inlining;
};

std::vector<V8PositionTable::Position> V8PositionTable::Parse(std::string_view text,
                                                              char head_tag) {
  std::vector<Position> positions;
  while (const std::optional<int64_t> head = TakeTaggedNumber(text, head_tag)) {
    positions.push_back({*head, TakeTaggedNumber(text, 'O').value_or(kNoNumber),
                         TakeTaggedNumber(text, 'I').value_or(kNoNumber)});
  }
  return positions;
}

// V8 gives no number where a function is inlined into itself.
const LoggedFunction& V8PositionTable::CalleeOf(const Position& inlining) const {
  return inlining.head >= 0 && inlining.head < std::ssize(callees_) ? callees_[inlining.head]
                                                                    : function_;
}

// The offset is in the script of the function that the position is in, which need not be the
// code's.
LineEntry V8PositionTable::Locate(const Position& position,
                                  const std::vector<Position>& inlinings) const {
  const bool is_inlined = position.inlining >= 0 && position.inlining < std::ssize(inlinings);
  const LoggedFunction& function = is_inlined ? CalleeOf(inlinings[position.inlining]) : function_;
  LineEntry entry;
  if (function.script && position.source_offset >= 0) {
    entry = function.script->Locate(position.source_offset);
  }
  if (is_inlined) entry.inlining = static_cast<InliningId>(position.inlining + 1);
  return entry;
}

std::vector<LineEntry> V8PositionTable::Decode() const {
  const std::vector<Position> inlinings = Parse(inlinings_, 'F');
  std::vector<LineEntry> entries;
  for (const Position& position : Parse(positions_, 'C')) {
    if (position.head < 0 || position.inlining >= std::ssize(inlinings)) continue;
    if (position.source_offset < 0 && position.inlining < 0) continue;
    LineEntry entry = Locate(position, inlinings);
    // V8 logs return addresses as they are, and each belongs to the instruction before it.
    entry.code_offset = static_cast<uint32_t>(position.head) + (is_machine_code_ ? 1 : 0);
    if (!entries.empty() && entry.code_offset < entries.back().code_offset) continue;
    entries.push_back(entry);
  }
  return entries;
}

std::vector<Inlining> V8PositionTable::DecodeInlinings() const {
  const std::vector<Position> inlinings = Parse(inlinings_, 'F');
  std::vector<Inlining> decoded;
  for (const Position& inlining : inlinings) {
    const LineEntry call = Locate(inlining, inlinings);
    decoded.push_back({CalleeOf(inlining).info, call.line, call.column, call.inlining});
  }
  return decoded;
}

}  // namespace tickvm
