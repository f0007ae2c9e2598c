// The input is a source map if it starts with a brace, and otherwise only the mappings of one.

#include "profiler/source_maps/source_map.h"
#include "tests/fuzzers/fuzzer.h"

void tickvm::Fuzz(std::string_view input) {
  using exporter::SourceMap;
  const std::string json =
      input.starts_with('{')
          ? std::string(input)
          : R"({"sources": ["a.ts", "b.ts"], "names": ["f", "g"], "mappings": ")" +
                std::string(input) + "\"}";
  const absl::StatusOr<SourceMap> map = SourceMap::Parse(json, "/app");
  if (!map.ok()) return;
  for (int line = 0; line < 8; ++line) {
    for (const int column : {0, 1, 2, 9, 100, 1 << 30}) {
      const SourceMap::Segment* segment = map->Find({line, column});
      if (segment == nullptr) continue;
      Require(segment->generated.line == line, "a segment is on the line asked for");
      Require(segment->original.line >= 0 && segment->original.column >= 0,
              "an original position is not negative");
      Require(!map->source(*segment).url.empty(), "a source has a URL");
      Require(map->NameAt(segment->generated).size() < json.size(), "a name comes from the map");
    }
  }
}
