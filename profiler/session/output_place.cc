#include "profiler/session/output_place.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "profiler/export/save.h"

namespace tickvm {

absl::StatusOr<OutputPlace> OutputPlace::Claim(const std::string& path) {
  namespace fs = std::filesystem;
  OutputPlace place;
  place.given_path_ = place.absolute_path_ = path;
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  if (path == "-" || error) return place;
  place.absolute_path_ = absolute;
  if (fs::is_other(absolute, error)) return place;

  fs::path resolved = fs::weakly_canonical(absolute, error);
  if (error) resolved = absolute;
  place.name_ = resolved.filename();
  place.directory_ =
      platform::OwnedDescriptor::Open(resolved.parent_path(), O_RDONLY | O_DIRECTORY);
  if (!platform::ClaimName(place.directory_.Find(), place.name_)) {
    return absl::AlreadyExistsError(absl::StrCat("another profile is writing ", path));
  }
  return place;
}

void OutputPlace::ReserveDescriptor() {
  spare_ = platform::OwnedDescriptor::Open("/dev/null", O_RDONLY);
}

absl::Status OutputPlace::Save(const Profile& profile, const SaveOptions& options) {
  spare_.Close();
  // A directory that has been deleted may have been made again at the same path.
  const int directory = directory_.Find();
  struct stat status;
  const bool use_directory = fstat(directory, &status) == 0 && status.st_nlink > 0;
  return SaveProfileAt(profile,
                       use_directory ? exporter::FilePlace{directory, name_, given_path_}
                                     : exporter::FilePlace{AT_FDCWD, absolute_path_, given_path_},
                       options);
}

void OutputPlace::GiveUp() {
  platform::GiveUpClaims(directory_.Find());
  Abandon();
}

void OutputPlace::Abandon() {
  directory_.Close();
  spare_.Close();
}

}  // namespace tickvm
