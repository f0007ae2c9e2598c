// Copies parts of one profile into a builder, translating ids. Filtering, merging, comparing and
// source mapping are all this copy with something changed on the way.
//
// Only what an imported sample or marker needs is copied, and each entry only once.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "tickvm/profile.h"
#include "tickvm/profile_builder.h"

namespace tickvm {

class ProfileImporter {
 public:
  // Each takes an entry of the source and returns its id in the builder.
  using FrameMapper = std::function<FrameId(const Profile::Frame&)>;
  using TrackMapper = std::function<TrackId(const Profile::Track&)>;
  using TrackFilter = std::function<bool(const Profile::Track&)>;
  using FrameFilter = std::function<bool(const Profile::Frame&)>;

  ProfileImporter(const Profile& source, ProfileBuilder& builder);

  void set_time_shift(Nanoseconds shift) { time_shift_ = shift; }
  void set_frame_mapper(FrameMapper mapper) { frame_mapper_ = std::move(mapper); }
  void set_track_mapper(TrackMapper mapper) { track_mapper_ = std::move(mapper); }

  // Stacks keep only the frames that `keep` accepts.
  void set_frame_filter(FrameFilter keep) { frame_filter_ = std::move(keep); }
  // ImportAll takes only the samples and markers of the tracks that `keep` accepts.
  void set_track_filter(TrackFilter keep) { track_filter_ = std::move(keep); }
  // A run of equal frames in a stack becomes one.
  void FoldRepeats() { folds_repeats_ = true; }
  // Sets a frame mapper that keeps only the function.
  void DropLinesAndTiers();

  // Adds every marker and site, and every sample that `keep` accepts.
  void ImportAll(const std::function<bool(const Profile::Sample&)>& keep = nullptr);

  // These return the translation and leave adding it to the caller.
  Profile::Sample Import(Profile::Sample sample);
  Profile::Marker Import(Profile::Marker marker);

  FunctionId Import(FunctionId id);
  StackId Import(StackId id);

 private:
  FrameId Import(FrameId id);
  TrackId Import(TrackId id);
  LabelSetId Import(LabelSetId id);

  const Profile& source_;
  ProfileBuilder& builder_;
  Nanoseconds time_shift_{};
  bool folds_repeats_ = false;
  FrameMapper frame_mapper_;
  FrameFilter frame_filter_;
  TrackMapper track_mapper_;
  TrackFilter track_filter_;
  std::vector<std::optional<FunctionId>> functions_;
  std::vector<std::optional<FrameId>> frames_;
  std::vector<std::optional<StackId>> stacks_;
  std::vector<std::optional<TrackId>> tracks_;
  std::vector<std::optional<LabelSetId>> label_sets_;
  std::vector<StackId> pending_stacks_;
};

}  // namespace tickvm
