#include "log/report/original_places.h"

#include <filesystem>
#include <optional>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/source_maps/source_map.h"

namespace tickvm {

absl::Status AddOriginalPlaces(const std::string& map_path, Tally& tally,
                               const std::function<void(std::string_view)>& warn) {
  using exporter::SourceMap;
  const std::optional<std::string> json = exporter::ReadRegularFile(map_path);
  if (!json) return absl::NotFoundError(absl::StrCat("cannot read the source map ", map_path));
  const std::filesystem::path path = map_path;
  const absl::StatusOr<SourceMap> map = SourceMap::Parse(*json, path.parent_path());
  if (!map.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(map_path, ": ", map.status().message()));
  }

  const std::string script = path.stem();
  const std::string in_a_directory = "/" + script, after_the_name = " " + script;
  bool used = false;
  for (Tally::Name& name : tally.names) {
    std::string_view rest = name.text;
    const std::optional<LineEntry> place = exporter::TakeLineAndColumn(rest);
    if (!place || !(rest.ends_with(in_a_directory) || rest.ends_with(after_the_name))) continue;
    used = true;
    if (const SourceMap::Segment* origin = map->Find({place->line - 1, place->column - 1})) {
      name.text = absl::StrCat(map->source(*origin).url, ":", origin->original.line + 1, ":",
                               origin->original.column + 1, " -> ", name.text);
    }
  }
  if (!used)
    warn(absl::StrCat(map_path, ": the report has no function in a script called ", script));
  return absl::OkStatus();
}

}  // namespace tickvm
