// A generated script with its source map: says where its functions and places came from.
// Lines and columns count from 1.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/source_maps/source_map.h"
#include "profiler/text/line_table.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

class MappedScript {
 public:
  struct Place {
    int line = kNoPosition;
    int column = kNoPosition;
  };

  struct Origin {
    std::string name;
    const Profile::Script* script;
    Place place;
  };

  // Null if the script has no usable map. If it has a bad one, `warnings` says why.
  static std::unique_ptr<MappedScript> Find(const Profile::Script& script,
                                            std::vector<std::string>* warnings);

  MappedScript(SourceMap map, std::string_view source);

  // Where the function whose parameter list is at `start` was written.
  std::optional<Origin> MapFunction(std::string_view name, Place start);

  // The original of `place`, or no place if that is not in the function's file.
  Place MapPlace(const Origin& function, Place place) const;

 private:
  std::string OriginalName(std::string_view name, SourceMap::Position parameters);
  std::string_view NameAt(size_t offset) const;
  std::string_view NameOnPunctuation(size_t parameters) const;
  std::string_view NameJustBefore(std::string_view identifier, size_t end) const;
  std::string_view NameOfClassBefore(const std::string& identifier, size_t end);
  void IndexClasses();

  SourceMap map_;
  std::string text_;  // One char for each UTF-16 unit, so that columns index it.
  LineTable lines_;
  std::optional<absl::flat_hash_map<std::string, std::vector<size_t>>> classes_;
};

}  // namespace tickvm::exporter
