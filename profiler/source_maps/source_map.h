// A parsed source map (revision 3, index maps included). Positions here count from 0, and
// columns are in UTF-16 code units, as in the format.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

class SourceMap {
 public:
  static constexpr int kNone = -1;

  struct Position {
    int line = 0;
    int column = 0;
    friend auto operator<=>(const Position&, const Position&) = default;
  };

  struct Segment {
    Position generated;
    int source = kNone;
    Position original{};
    int name = kNone;
  };

  // Relative sources are resolved against `directory`.
  static absl::StatusOr<SourceMap> Parse(std::string_view json, const std::string& directory);

  // The segment that covers `position`, or the first on its line if all come after it. Null if
  // the place has no original.
  const Segment* Find(Position position) const;

  // The original name of the identifier that starts exactly at `position`, or empty.
  std::string_view NameAt(Position position) const;

  const Profile::Script& source(const Segment& segment) const { return sources_[segment.source]; }

 private:
  class Parser;

  std::vector<Segment> segments_;  // In order of generated position.
  std::vector<Profile::Script> sources_;
  std::vector<std::string> names_;
};

}  // namespace tickvm::exporter
