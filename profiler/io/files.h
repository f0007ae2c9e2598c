// Scripts' URLs as local files, and files written whole or not at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "profiler/io/output.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

// An absolute path as a file: URL. Anything else stays as it is.
std::string UrlOfPath(std::string_view path);

// The reverse of UrlOfPath.
std::string PathOfUrl(std::string_view url);

std::string PercentDecode(std::string_view text);

// The contents of a regular file of at most 512 MB.
std::optional<std::string> ReadRegularFile(const std::string& path);

// The script's source from the profile, or else from disk; null if neither has it. Only files
// named like source code are read, so that someone else's profile cannot pull a private file
// into a page.
std::shared_ptr<const std::string> SourceOf(const Profile::Script& script);

struct FilePlace {
  int directory;  // What a relative `path` starts from. If it is not AT_FDCWD, `path` is no link.
  std::string path;
  std::string name;  // As the user gave it.
  bool is_private = false;
};

// Replaces the file at `path` in one step. "-" is standard output; devices and pipes are
// written in place.
absl::Status WriteWholeFile(const std::string& path, const Producer& contents);
absl::Status WriteWholeFile(const FilePlace& place, const Producer& contents);
absl::Status WriteWholeFile(const std::string& path, std::string_view contents);
// The same for secrets: only the user can read the file, whoever could read the one it replaces.
absl::Status WritePrivateFile(const std::string& path, const Producer& contents);

}  // namespace tickvm::exporter
