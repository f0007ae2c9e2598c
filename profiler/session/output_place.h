// The place that a profile's file goes to, settled when the profile starts.
//
// The program may then change its directory or its root, close our descriptors, or use up all
// others: the file still goes there. No other profile, in any process, can take the same place.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "platform/descriptors.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"

namespace tickvm {

class OutputPlace {
 public:
  // Fails only if another profile has claimed `path`.
  static absl::StatusOr<OutputPlace> Claim(const std::string& path);

  // False for standard output, a pipe or a device, where a second save would follow the first.
  bool is_replaceable() const { return !name_.empty(); }

  // Keeps a descriptor for Save, which uses it up.
  void ReserveDescriptor();
  absl::Status Save(const Profile& profile, const SaveOptions& options);

  void GiveUp();
  // In the child of a fork, which must not keep the parent's claim alive, or end it.
  void Abandon();

 private:
  std::string given_path_;
  std::string absolute_path_;
  std::string name_;  // In the directory, with symbolic links resolved.
  platform::OwnedDescriptor directory_;
  platform::OwnedDescriptor spare_;
};

}  // namespace tickvm
