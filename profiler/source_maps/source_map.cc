#include "profiler/source_maps/source_map.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/io/sources.h"

namespace tickvm::exporter {

class SourceMap::Parser {
 public:
  Parser(SourceMap& map, const std::string& directory) : map_(map), directory_(directory) {}

  absl::Status AddMap(const JsonValue& json) {
    if (!MemberOf(json, "sections").IsArray()) return AddSection(json, {});
    for (const JsonValue& section : ArrayOf(json, "sections")) {
      const auto offset = [&](const char* name) {
        const int64_t value = IntegerOf(MemberOf(MemberOf(section, "offset"), name)).value_or(0);
        return static_cast<int>(std::clamp<int64_t>(value, 0, kMaxValue));
      };
      absl::Status status =
          AddSection(MemberOf(section, "map"), {offset("line"), offset("column")});
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  }

 private:
  // The format's limit.
  static constexpr int64_t kMaxValue = INT32_MAX;

  // Leaves room to count from 1.
  static int ToPosition(int64_t value) { return static_cast<int>(std::min(value, kMaxValue - 1)); }

  enum Field { kColumn, kSource, kOriginalLine, kOriginalColumn, kName, kFieldCount };

  absl::Status AddSection(const JsonValue& json, Position offset) {
    if (!MemberOf(json, "mappings").IsString()) {
      return absl::InvalidArgumentError("it has no \"mappings\"");
    }
    const ptrdiff_t first_source = std::ssize(map_.sources_);
    const ptrdiff_t first_name = std::ssize(map_.names_);
    AddSources(json);
    for (const JsonValue& name : ArrayOf(json, "names")) map_.names_.emplace_back(StringOf(name));

    std::string_view text = StringOf(MemberOf(json, "mappings"));
    std::array<int64_t, kFieldCount> values{};  // Each field is relative to its previous value.
    for (int64_t line = 0; !text.empty();) {
      if (text.front() == ';' || text.front() == ',') {
        if (text.front() == ';') ++line, values[kColumn] = 0;
        text.remove_prefix(1);
        continue;
      }
      const int count = ReadSegment(text, values);
      if (count == 0 ||
          (count > kOriginalColumn &&
           values[kSource] >= std::ssize(map_.sources_) - first_source) ||
          (count > kName && values[kName] >= std::ssize(map_.names_) - first_name)) {
        return absl::InvalidArgumentError(absl::StrCat("bad mapping for line ", line + 1));
      }
      Segment segment{.generated = {ToPosition(offset.line + line),
                                    ToPosition(values[kColumn] + (line == 0 ? offset.column : 0))}};
      if (count > kOriginalColumn) {
        segment.source = static_cast<int>(first_source + values[kSource]);
        segment.original = {ToPosition(values[kOriginalLine]), ToPosition(values[kOriginalColumn])};
      }
      if (count > kName) segment.name = static_cast<int>(first_name + values[kName]);
      map_.segments_.push_back(segment);
    }
    return absl::OkStatus();
  }

  // Applies one segment's base-64 VLQs to `values`. Returns how many it had, or 0 if it is bad.
  static int ReadSegment(std::string_view& text, std::array<int64_t, kFieldCount>& values) {
    constexpr std::string_view kDigits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr int kBitsPerDigit = 5;
    constexpr size_t kContinues = 1 << kBitsPerDigit;
    constexpr int kMaxShift = 7 * kBitsPerDigit;
    int count = 0;
    int shift = 0;
    int64_t bits = 0;
    for (; !text.empty() && text.front() != ',' && text.front() != ';'; text.remove_prefix(1)) {
      const size_t digit = kDigits.find(text.front());
      if (digit == kDigits.npos || count == kFieldCount) return 0;
      // Any number of zero digits may pad a value.
      if (shift == kMaxShift && digit % kContinues != 0) return 0;
      bits |= static_cast<int64_t>(digit % kContinues) << shift;
      shift = std::min(shift + kBitsPerDigit, kMaxShift);
      if (digit >= kContinues) continue;
      int64_t& value = values[count++];
      value += (bits & 1) ? -(bits >> 1) : bits >> 1;
      if (value < 0 || value > kMaxValue) return 0;
      bits = shift = 0;
    }
    return shift == 0 ? count : 0;
  }

  // A source is a URL, so it is percent-encoded even where it is relative.
  std::string Resolve(const std::string& url) const {
    if (url.find("://") != std::string::npos && !url.starts_with("file://")) return url;
    const std::string path = url.starts_with("file://") ? PathOfUrl(url) : PercentDecode(url);
    return (directory_ / path).lexically_normal();
  }

  void AddSources(const JsonValue& json) {
    std::string root(StringOf(MemberOf(json, "sourceRoot")));
    if (!root.empty() && !root.ends_with('/')) root += '/';
    const JsonValue::ConstArray contents = ArrayOf(json, "sourcesContent");
    rapidjson::SizeType index = 0;
    for (const JsonValue& source : ArrayOf(json, "sources")) {
      Profile::Script& script = map_.sources_.emplace_back();
      script.is_original = true;
      if (index < contents.Size() && contents[index].IsString()) {
        script.source = std::make_shared<const std::string>(StringOf(contents[index]));
      }
      if (source.IsString()) {
        script.url = Resolve(root + std::string(StringOf(source)));
      } else {
        script.url = absl::StrCat("(unnamed source ", map_.sources_.size(), ")");
        script.version = script.source ? SourceChecksum(*script.source) : 0;
      }
      ++index;
    }
  }

  SourceMap& map_;
  const std::filesystem::path directory_;
};

absl::StatusOr<SourceMap> SourceMap::Parse(std::string_view json, const std::string& directory) {
  // Servers may put this line first, so that the map cannot be run as a script.
  if (json.starts_with(")]}")) json.remove_prefix(std::min(json.find('\n'), json.size()));
  rapidjson::Document document;
  SourceMap map;
  absl::Status status = ParseJson(json, document);
  if (status.ok()) status = Parser(map, directory).AddMap(document);
  if (!status.ok()) return status;
  std::stable_sort(map.segments_.begin(), map.segments_.end(),
                   [](const Segment& a, const Segment& b) { return a.generated < b.generated; });
  return map;
}

const SourceMap::Segment* SourceMap::Find(Position position) const {
  auto it = std::partition_point(segments_.begin(), segments_.end(),
                                 [&](const Segment& s) { return s.generated <= position; });
  if (it != segments_.begin() && std::prev(it)->generated.line == position.line) --it;
  if (it == segments_.end() || it->generated.line != position.line) return nullptr;
  return it->source == kNone ? nullptr : &*it;
}

std::string_view SourceMap::NameAt(Position position) const {
  const Segment* segment = Find(position);
  if (!segment || segment->generated != position || segment->name == kNone) return "";
  return names_[segment->name];
}

}  // namespace tickvm::exporter
