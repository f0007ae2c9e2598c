#include "profiler/source_maps/mapped_script.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/model/places.h"

namespace tickvm::exporter {
namespace {

// The URL, if the line has a comment such as "//# sourceMappingURL=a.map" or
// "/*@sourceMappingURL=a.map */".
std::optional<std::string_view> SourceMappingUrlIn(std::string_view line) {
  constexpr std::string_view kKey = "sourceMappingURL=";
  const size_t key = line.rfind(kKey);
  if (key == line.npos) return std::nullopt;
  std::string_view opener = line.substr(0, key);
  opener = opener.substr(0, opener.find_last_not_of(" \t") + 1);
  if (!opener.ends_with('#') && !opener.ends_with('@')) return std::nullopt;
  opener.remove_suffix(1);
  if (!opener.ends_with("//") && !opener.ends_with("/*")) return std::nullopt;
  const std::string_view url = line.substr(key + kKey.size());
  return url.substr(0, std::min(url.find_first_of(" \t"), url.find("*/")));
}

// The URL in the script's closing sourceMappingURL comment. Only comments may follow it, which
// keeps a script that merely mentions one from counting, and spares a search of the rest.
std::string_view FindSourceMappingUrl(std::string_view source) {
  while (true) {
    source = source.substr(0, source.find_last_not_of(" \t\r\n") + 1);
    const size_t line_start = source.rfind('\n') + 1;
    std::string_view line = source.substr(line_start);
    if (const std::optional<std::string_view> url = SourceMappingUrlIn(line)) return *url;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with("//") && !(line.starts_with("/*") && line.ends_with("*/"))) return "";
    source = source.substr(0, line_start);
  }
}

absl::StatusOr<SourceMap> LoadSourceMap(std::string_view url, const std::string& script_path) {
  const std::filesystem::path directory = std::filesystem::path(script_path).parent_path();
  if (url.starts_with("data:")) {
    const size_t comma = url.find(',');
    std::string json = PercentDecode(url.substr(comma + 1));
    if (url.substr(0, comma).ends_with(";base64") &&
        !absl::Base64Unescape(std::string(json), &json)) {
      return absl::InvalidArgumentError("bad base64");
    }
    return SourceMap::Parse(json, directory);
  }
  const std::filesystem::path path =
      directory /
      (url.starts_with("file:") ? PathOfUrl(url) : PercentDecode(url.substr(0, url.find('?'))));
  const std::optional<std::string> json = ReadRegularFile(path);
  if (!json) return absl::NotFoundError(absl::StrCat("cannot read ", path.string()));
  return SourceMap::Parse(*json, path.parent_path());
}

bool IsIdentifierPart(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

SourceMap::Position FromZero(MappedScript::Place place) {
  return {place.line - 1, std::max(place.column - 1, 0)};
}

MappedScript::Place FromOne(SourceMap::Position position) {
  return {position.line + 1, position.column + 1};
}

}  // namespace

std::unique_ptr<MappedScript> MappedScript::Find(const Profile::Script& script,
                                                 std::vector<std::string>* warnings) {
  const std::shared_ptr<const std::string> source = SourceOf(script);
  if (!source) return nullptr;
  const std::string_view url = FindSourceMappingUrl(*source);
  const std::string path = PathOfUrl(script.url);
  // A "hidden" map lies beside its script without a comment that names it.
  const std::string beside = std::string(FileNameOf(UrlOfPath(path))) + ".map";
  absl::StatusOr<SourceMap> map = LoadSourceMap(url.empty() ? beside : url, path);
  if (map.ok()) return std::make_unique<MappedScript>(*std::move(map), WithoutBom(*source));
  if (warnings && !(url.empty() && absl::IsNotFound(map.status()))) {
    warnings->push_back(
        OneLine(absl::StrCat("ignoring the source map of ", path, ": ", map.status().message())));
  }
  return nullptr;
}

MappedScript::MappedScript(SourceMap map, std::string_view source)
    : map_(std::move(map)), lines_(source) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(source.data());
  for (size_t next = 0; next < source.size();) {
    UChar32 c = 0;
    U8_NEXT_OR_FFFD(bytes, next, source.size(), c);
    text_.append(c > 0xffff ? 2 : 1, c < 0x80 ? static_cast<char>(c) : '_');
  }
}

std::optional<MappedScript::Origin> MappedScript::MapFunction(std::string_view name, Place start) {
  const SourceMap::Segment* segment = map_.Find(FromZero(start));
  if (!segment) return std::nullopt;
  return Origin{OriginalName(name, FromZero(start)), &map_.source(*segment),
                FromOne(segment->original)};
}

MappedScript::Place MappedScript::MapPlace(const Origin& function, Place place) const {
  const SourceMap::Segment* segment = map_.Find(FromZero(place));
  return segment && &map_.source(*segment) == function.script ? FromOne(segment->original)
                                                              : Place();
}

// Most maps name identifiers, not functions. So this looks for the generated name in the text just
// before the parameter list, and for the class of a name such as "a.b" further back. A function
// with no name there may have it on its "(", or on the arrow after its lone parameter.
std::string MappedScript::OriginalName(std::string_view name, SourceMap::Position parameters) {
  if (parameters.line >= lines_.line_count()) return std::string(name);
  const size_t end =
      std::min(size_t{lines_.StartOf(parameters.line + 1)} + parameters.column, text_.size());
  const size_t own_start = name.find_last_of(". ") + 1;
  const std::string_view own = name.substr(own_start);
  std::string prefix(name.substr(0, own_start));

  std::string_view original = NameJustBefore(own, end);
  if (prefix.ends_with('.')) {
    const size_t class_start = prefix.rfind(' ') + 1;
    const size_t length = prefix.size() - 1 - class_start;
    const std::string_view owner = NameOfClassBefore(prefix.substr(class_start, length), end);
    if (!owner.empty()) prefix.replace(class_start, length, owner);
  } else if (original.empty() && std::string_view(text_).substr(0, end).ends_with("constructor")) {
    original = NameOfClassBefore(std::string(own), end);
  }
  if (original.empty()) original = NameOnPunctuation(end);
  return prefix.append(original.empty() ? own : original);
}

std::string_view MappedScript::NameAt(size_t offset) const {
  const auto [line, column] = lines_.Locate(offset);
  return map_.NameAt(FromZero({line, column}));
}

std::string_view MappedScript::NameOnPunctuation(size_t parameters) const {
  if (text_[parameters] == '(') return NameAt(parameters);
  size_t arrow = parameters;
  while (IsIdentifierPart(text_[arrow]) || text_[arrow] == ' ') ++arrow;
  return text_.compare(arrow, 2, "=>") == 0 ? NameAt(arrow) : "";
}

std::string_view MappedScript::NameJustBefore(std::string_view identifier, size_t end) const {
  constexpr size_t kReach = std::string_view(" = async function* ").size();
  if (identifier.empty() || end < identifier.size()) return "";
  const size_t last = end - identifier.size();
  for (size_t at = last + 1; at-- > last - std::min(last, kReach);) {
    if (text_.compare(at, identifier.size(), identifier) == 0 &&
        !IsIdentifierPart(text_[at + identifier.size()]) &&
        (at == 0 || !IsIdentifierPart(text_[at - 1]))) {
      return NameAt(at);
    }
  }
  return "";
}

std::string_view MappedScript::NameOfClassBefore(const std::string& identifier, size_t end) {
  if (!classes_) IndexClasses();
  const std::vector<size_t>& places = (*classes_)[identifier];
  const auto after = std::lower_bound(places.begin(), places.end(), end);
  return after == places.begin() ? "" : NameAt(after[-1]);
}

// Finds each "class A" and "A = class".
void MappedScript::IndexClasses() {
  constexpr std::string_view kKeyword = "class";
  classes_.emplace();
  for (size_t at = 0; (at = text_.find(kKeyword, at)) != text_.npos; at += kKeyword.size()) {
    size_t start = at + kKeyword.size() + 1;
    size_t end = start;
    if (text_[start - 1] == ' ') {
      while (IsIdentifierPart(text_[end])) ++end;
      (*classes_)[text_.substr(start, end - start)].push_back(start);
    }
    if (at == 0) continue;
    start = end = text_.find_last_not_of(" =", at - 1) + 1;
    if (text_.find_first_not_of(' ', end) == at) continue;
    while (start > 0 && IsIdentifierPart(text_[start - 1])) --start;
    (*classes_)[text_.substr(start, end - start)].push_back(start);
  }
}

}  // namespace tickvm::exporter
