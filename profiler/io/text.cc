#include "profiler/io/text.h"

#include <unicode/utf8.h>

#include <charconv>
#include <cstdint>

#include "profiler/model/ids.h"
#include "profiler/model/places.h"

namespace tickvm::exporter {
namespace {

std::string CleanText(std::string_view text, bool keep_controls) {
  std::string clean;
  clean.reserve(text.size());
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t copied = 0;
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);
    const bool is_control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    if (c >= 0 && (keep_controls || !is_control)) continue;
    clean.append(text.substr(copied, start - copied)).append(c < 0 ? "\uFFFD" : " ");
    copied = next;
  }
  clean.append(text.substr(copied));
  return clean;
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

std::string WellFormedUtf8(std::string_view text) {
  return CleanText(text, /*keep_controls=*/true);
}

std::string OneLine(std::string_view text) { return CleanText(text, /*keep_controls=*/false); }

std::string_view WithoutBom(std::string_view text) {
  constexpr std::string_view kBom = "\uFEFF";
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

std::string_view DisplayName(const Profile::Function& function) {
  return function.name.empty() ? "(anonymous)" : std::string_view(function.name);
}

std::vector<std::string> NamesWithPlaces(const Profile& profile) {
  const std::vector<std::string> files = ShortFileNames(profile);
  std::vector<std::string> names;
  for (const Profile::Function& function : profile.functions()) {
    std::string text(DisplayName(function));
    if (function.kind == FunctionKind::kScript && function.script != ScriptId::kNone) {
      text.append(" ").append(files[IndexOf(function.script)]);
      if (function.line != kNoPosition) text.append(":").append(std::to_string(function.line));
    }
    names.push_back(OneLine(text));
  }
  return names;
}

std::optional<LineEntry> TakeLineAndColumn(std::string_view& name) {
  const std::optional<int> column = TakeTrailingNumber(name);
  const std::optional<int> line = TakeTrailingNumber(name);
  if (!line || !column) return std::nullopt;
  return LineEntry{.line = *line, .column = *column};
}

std::vector<std::string_view> SplitSourceLines(std::string_view source) {
  std::vector<std::string_view> lines(1);
  size_t start = 0;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at] != '\n' && source[at] != '\r' && source[at] != '\xE2') continue;
    for (const std::string_view ending : {"\n", "\r\n", "\r", "\u2028", "\u2029"}) {
      if (!source.substr(at).starts_with(ending)) continue;
      lines.push_back(source.substr(start, at - start));
      start = at + ending.size();
      at = start - 1;
      break;
    }
  }
  if (start < source.size()) lines.push_back(source.substr(start));
  return lines;
}

}  // namespace tickvm::exporter
