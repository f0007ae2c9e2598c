#include "profiler/serve/recording.h"

#include <optional>

#include "tickvm/status_macros.h"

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
      .native_lines = settings.native_lines,
  });
  if (!id.ok()) return id.status();
  recording.id_ = *id;
  recording.settings_ = settings;
  return recording;
}

absl::StatusOr<std::string> Recording::Finish(ProfileFormat format) {
  const absl::StatusOr<std::shared_ptr<const Profile>> profile = profiler_->Stop(id_);
  if (!profile.ok()) return profile.status();
  return ExportForClient(**profile, format, settings_);
}

absl::StatusOr<HeapRecording> HeapRecording::Start(const ProfileOptions& settings,
                                                   uint64_t interval, HeapKind kind) {
  HeapRecording recording;
  recording.id_ = TICKVM_TRY(recording.profiler_->Start({.interval = interval,
                                                         .kind = kind,
                                                         .only_vm = settings.only_vm,
                                                         .outer_frames = settings.outer_frames}));
  return recording;
}

std::string ExportForClient(const Profile& profile, ProfileFormat format,
                            const ProfileOptions& settings) {
  const std::optional<Profile> mapped =
      settings.save.source_maps ? ApplySourceMaps(profile) : std::nullopt;
  return ExportProfile(mapped ? *mapped : profile, format);
}

}  // namespace tickvm::serve
