// Writes a profile in the formats that viewers read, and reads V8's two formats back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/profile.h"

namespace tickvm {

enum class ProfileFormat : uint8_t { kCpuProfile, kPprof, kFirefox, kFolded, kHtml, kHeapProfile };

// Takes "cpuprofile", "pprof", "firefox", "folded", "html" or "heapprofile".
absl::StatusOr<ProfileFormat> ParseProfileFormat(std::string_view name);

// The format that a file's name asks for: .cpuprofile; .pprof or .pb.gz; .firefox.json or
// .gecko.json; .folded or .collapsed; .html; .heapprofile. A further .gz is passed over.
std::optional<ProfileFormat> ProfileFormatOfPath(std::string_view path);

// Fails if `format` cannot hold such a profile: cpuprofile and firefox are only for time, and
// heapprofile only for bytes.
absl::Status CheckFormatHolds(ProfileFormat format, ProfileUnit unit);

// The bytes of `profile` in `format`, as it stands. Empty if the format cannot hold it.
std::string ExportProfile(const Profile& profile, ProfileFormat format);

struct SaveOptions {
  // By default the path's name decides, and any other name gets a .cpuprofile or .heapprofile.
  std::optional<ProfileFormat> format{};
  bool source_maps = true;
  std::vector<std::string>* warnings = nullptr;  // As for ApplySourceMaps.
};

// Writes `profile` to `path`, whole or not at all. "-" is standard output. A name that ends in
// .gz gets a gzipped file.
absl::Status SaveProfile(const Profile& profile, const std::string& path,
                         const SaveOptions& options = {});

// Says beforehand, and without touching `path`, whether SaveProfile could create it.
absl::Status CheckWritable(const std::string& path);

// Parses a .cpuprofile: ours, Node's or Chrome's.
absl::StatusOr<Profile> ParseCpuProfile(std::string_view json);
// The same for a .heapprofile.
absl::StatusOr<Profile> ParseHeapProfile(std::string_view json);

// A copy with original files, lines and names, or nothing if no script has a source map,
// inline or in a local file. Unusable maps are left out and explained in `warnings`.
std::optional<Profile> ApplySourceMaps(const Profile& profile,
                                       std::vector<std::string>* warnings = nullptr);

}  // namespace tickvm
