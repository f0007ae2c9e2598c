// Reads the member "tickvm" of our own .cpuprofiles, which has what V8's fields cannot hold
// (docs/formats.md). Another tool may have edited the file and kept the member, so it is used only
// if it agrees with V8's fields in every sample.
#pragma once

#include <optional>
#include <vector>

#include "profiler/io/json.h"
#include "profiler/readers/node_tree.h"
#include "tickvm/profile_builder.h"

namespace tickvm::exporter {

class OwnFields {
 public:
  explicit OwnFields(const JsonValue& root);

  NodeTree::Scripts Scripts() const;

  // Returns whether the member can be used. The functions below need it to be.
  bool ReadTables(const NodeTree& tree, ProfileBuilder& builder);

  // With no time or track. Nothing for a sample that was added only to fill a wait.
  std::optional<Profile::Sample> SampleAt(rapidjson::SizeType index) const;
  // Moves a sample to its own thread and time. Call it for each index in turn.
  void PlaceOnThread(rapidjson::SizeType index, Profile::Sample& sample);
  void ReadInfo(Profile::Info& info) const;

 private:
  struct Thread {
    TrackId track;
    int64_t end;  // The index after its last sample.
    Nanoseconds shift;
  };

  bool ReadStacks(const NodeTree& tree, ProfileBuilder& builder);
  bool ReadThreads(ProfileBuilder& builder);
  void ReadLabels(ProfileBuilder& builder);

  const JsonValue& root_;
  const JsonValue& own_;
  const JsonValue::ConstArray sample_stacks_;
  const JsonValue::ConstArray weights_;
  const JsonValue::ConstArray states_;
  const JsonValue::ConstArray sample_labels_;
  std::vector<StackId> stacks_;  // kEmpty for one that no sample can have.
  std::vector<LabelSetId> label_sets_;
  std::vector<Thread> threads_;
  size_t thread_ = 0;
};

}  // namespace tickvm::exporter
