#include "profiler/serve/recording.h"

namespace tickvm::serve {

absl::StatusOr<Recording> Recording::Start(const ProfileOptions& settings) {
  Recording recording;
  const absl::StatusOr<ProfileId> id = recording.profiler_->Start({
      .interval = settings.interval,
      .clock = settings.clock,
      .source = settings.source,
      .only_vm = settings.only_vm,
      .outer_frames = settings.outer_frames,
      .vm_frames = settings.vm_frames,
      .max_depth = settings.max_depth,
      .keep_last = kMaxRecording,
  });
  if (!id.ok()) return id.status();
  recording.id_ = *id;
  recording.source_maps_ = settings.save.source_maps;
  return recording;
}

absl::StatusOr<std::string> Recording::Finish(ProfileFormat format) {
  const absl::StatusOr<std::shared_ptr<const Profile>> profile = profiler_->Stop(id_);
  if (!profile.ok()) return profile.status();
  const std::optional<Profile> mapped = source_maps_ ? ApplySourceMaps(**profile) : std::nullopt;
  return ExportProfile(mapped ? *mapped : **profile, format);
}

}  // namespace tickvm::serve
