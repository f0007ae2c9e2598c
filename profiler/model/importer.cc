#include "profiler/model/importer.h"

#include "profiler/model/ids.h"

namespace tickvm {

ProfileImporter::ProfileImporter(const Profile& source, ProfileBuilder& builder)
    : source_(source),
      builder_(builder),
      functions_(source.functions().size()),
      frames_(source.frames().size()),
      stacks_(source.stacks().size()),
      tracks_(source.tracks().size()),
      label_sets_(source.label_sets().size()) {
  stacks_[IndexOf(StackId::kEmpty)] = StackId::kEmpty;
}

void ProfileImporter::ImportAll(const std::function<bool(const Profile::Sample&)>& keep) {
  const auto is_kept = [&](TrackId track) {
    return !track_filter_ || track_filter_(source_[track]);
  };
  for (const Profile::Sample& sample : source_.samples()) {
    if (is_kept(sample.track) && (!keep || keep(sample))) builder_.AddSample(Import(sample));
  }
  for (const Profile::Marker& marker : source_.markers()) {
    if (is_kept(marker.track)) builder_.AddMarker(Import(marker));
  }
  for (Profile::Site site : source_.sites()) {
    if (frame_filter_ && !frame_filter_(source_[site.frame])) continue;
    site.frame = Import(site.frame);
    builder_.AddSite(std::move(site));
  }
}

Profile::Sample ProfileImporter::Import(Profile::Sample sample) {
  sample.time += time_shift_;
  sample.stack = Import(sample.stack);
  sample.labels = Import(sample.labels);
  sample.track = Import(sample.track);
  return sample;
}

Profile::Marker ProfileImporter::Import(Profile::Marker marker) {
  marker.start += time_shift_;
  marker.end += time_shift_;
  marker.stack = Import(marker.stack);
  marker.track = Import(marker.track);
  return marker;
}

FunctionId ProfileImporter::Import(FunctionId id) {
  std::optional<FunctionId>& imported = functions_[IndexOf(id)];
  if (!imported) {
    Profile::Function function = source_[id];
    function.script = builder_.AddScript(source_[function.script]);
    imported = builder_.AddFunction(std::move(function));
  }
  return *imported;
}

void ProfileImporter::DropLinesAndTiers() {
  set_frame_mapper([this](const Profile::Frame& frame) {
    return builder_.AddFrame({.function = Import(frame.function)});
  });
}

FrameId ProfileImporter::Import(FrameId id) {
  std::optional<FrameId>& imported = frames_[IndexOf(id)];
  if (imported) return *imported;
  Profile::Frame frame = source_[id];
  if (frame_mapper_) return imported.emplace(frame_mapper_(frame));
  frame.function = Import(frame.function);
  return imported.emplace(builder_.AddFrame(frame));
}

StackId ProfileImporter::Import(StackId id) {
  for (; !stacks_[IndexOf(id)]; id = source_[id].caller) pending_stacks_.push_back(id);
  StackId imported = *stacks_[IndexOf(id)];
  for (; !pending_stacks_.empty(); pending_stacks_.pop_back()) {
    const StackId callee = pending_stacks_.back();
    const FrameId frame = source_[callee].frame;
    if (!frame_filter_ || frame_filter_(source_[frame])) {
      const FrameId top = Import(frame);
      const bool repeats = folds_repeats_ && imported != StackId::kEmpty &&
                           builder_.partial()[imported].frame == top;
      if (!repeats) imported = builder_.AddStack(imported, top);
    }
    stacks_[IndexOf(callee)] = imported;
  }
  return imported;
}

TrackId ProfileImporter::Import(TrackId id) {
  std::optional<TrackId>& imported = tracks_[IndexOf(id)];
  if (!imported) {
    const Profile::Track& track = source_[id];
    imported = track_mapper_ ? track_mapper_(track) : builder_.AddTrack(track.name, track.thread);
  }
  return *imported;
}

LabelSetId ProfileImporter::Import(LabelSetId id) {
  std::optional<LabelSetId>& imported = label_sets_[IndexOf(id)];
  if (!imported) imported = builder_.AddLabels(source_[id]);
  return *imported;
}

}  // namespace tickvm
