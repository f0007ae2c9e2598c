// One running allocation profile. It picks its own samples from those that the VMs take for all
// profiles, and weighs each by how unlikely it was.
//
// A sample is kept on its own only while its object may be alive. Then it joins a sum, so memory
// follows the heap's size and the distinct stacks, and not the length of the run.
//
// Between Create and its destruction, only the processing thread uses it, options() apart.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "profiler/events/event_queue.h"
#include "profiler/recorder/profile_recorder.h"
#include "profiler/session/output_place.h"
#include "profiler/session/rotation_thread.h"
#include "profiler/unwind/sample_decoder.h"
#include "tickvm/heap_profiler.h"

namespace tickvm {

class HeapSession {
 public:
  // Checks the options and claims the file.
  static absl::StatusOr<std::shared_ptr<HeapSession>> Create(HeapProfileOptions options);
  explicit HeapSession(HeapProfileOptions options) : options_(std::move(options)) {}

  const HeapProfileOptions& options() const { return options_; }

  void Begin(CodeIndex& index, Nanoseconds time);
  void Observe(const RawAllocation& allocation, const DecodedSample& sample);
  void Learn(const std::vector<AllocationNews>& news);
  void NoteHeapLimit(const ProfiledVm* vm);

  // All that happened before `time` has been delivered.
  void EndBatch(Nanoseconds time);
  Nanoseconds next_deadline() const { return next_rotation_; }

  Profile Peek(Nanoseconds time);
  // Writes the file as it stands. Unless the process is ending, the profile goes on.
  absl::Status Checkpoint(Nanoseconds time, bool ending);
  absl::StatusOr<Profile> Finish(Nanoseconds time);

  void AbandonInForkedChild();

 private:
  // Samples that agree in these are one sample of the profile.
  struct Key {
    StackId stack;      // Of `recorder_`.
    LabelSetId labels;  // Of `labels_`.
    std::string type;
    uint64_t size;
    bool is_alive;
    bool is_earlier;

    auto fields() const { return std::tie(stack, labels, type, size, is_alive, is_earlier); }
    bool operator==(const Key&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Key& key) {
      return Hash::combine(std::move(hash), key.fields());
    }
  };

  struct Sum {
    double bytes = 0;
    uint64_t samples = 0;
  };
  using Sums = absl::flat_hash_map<Key, Sum>;

  struct Followed {
    Key key;
    double bytes;
  };

  static void AddTo(Sums& sums, const Followed& sample);
  bool Covers(const ProfiledVm* vm) const { return !options_.only_vm || options_.only_vm == vm; }
  void Rotate(Nanoseconds time);

  const HeapProfileOptions options_;
  std::unique_ptr<RotationThread> rotation_;
  std::optional<OutputPlace> output_;
  bool has_last_file_ = false;  // Written because the process was ending.
  bool is_frozen_ = false;
  std::mt19937_64 random_;
  Nanoseconds next_rotation_ = Nanoseconds::max();

  // These two only give ids to stacks and labels.
  std::optional<ProfileRecorder> recorder_;
  ProfileBuilder labels_;
  absl::flat_hash_map<AllocationId, Followed> followed_;
  Sums dead_;
};

}  // namespace tickvm
