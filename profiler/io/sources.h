// Finds the text of a profile's scripts, and notices when a file is no longer what ran.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm::exporter {

enum class SourceState : uint8_t {
  kMissing,
  kCurrent,  // From the profile, or from a file that shows no sign of change.
  kNewer,    // The file fits the profile, but was written after it.
  kChanged,  // The file is not what ran: it was edited, or transpiled in memory.
};

struct ScriptSource {
  SourceState state = SourceState::kMissing;
  std::shared_ptr<const std::string> text{};  // Null if missing or changed.

  // A sentence for a view to show beside the script's lines, or empty.
  std::string_view Warning() const;
};

uint32_t SourceChecksum(std::string_view source);

class SourceFinder {
 public:
  explicit SourceFinder(const Profile& profile);

  // A file is checked against the script's checksum. Without one, the profile's functions must
  // start where the file has functions, and its lines must exist.
  ScriptSource Find(ScriptId id) const;

 private:
  struct Expected {
    std::vector<const Profile::Function*> functions;
    int last_line = kNoPosition;
  };

  static bool Fits(const Expected& expected, std::string_view text);

  const Profile& profile_;
  std::vector<Expected> expected_;  // By ScriptId.
};

}  // namespace tickvm::exporter
