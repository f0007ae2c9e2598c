// One running profile. It picks its own ticks, at its own interval and on its own clock, from the
// observations that all profiles share, and feeds its recorder and its log.
//
// Between Create and its destruction, only the processing thread uses it, options() apart.

#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include <set>
#include <utility>
#include "absl/container/flat_hash_map.h"
#include "profiler/recorder/profile_recorder.h"
#include "profiler/session/output_place.h"
#include "profiler/session/rotation_thread.h"
#include "profiler/stream/tick_log_writer.h"
#include "profiler/unwind/sample_decoder.h"
#include "tickvm/cpu_profiler.h"

namespace tickvm {

// C++ frames in this namespace are the VM's own.
inline constexpr char kVmNamespace[] = "tickvm";

struct ObservedThread {
  ThreadId id = 0;
  std::string name;
  Nanoseconds sampled_since{};
  bool is_guest = false;  // It never registered, so only some profiles want it.
};

// Where a thread was at one moment, and how much time that stands for.
struct Observation {
  const ObservedThread& thread;
  const DecodedSample& sample;
  VmState state;
  const ProfiledVm* vm;
  Nanoseconds time;
  Nanoseconds cpu{};
  Nanoseconds cpu_held_back{};           // Used already, but left for later observations.
  std::optional<Nanoseconds> waited{};   // Set if the thread was blocked.
  std::optional<SignalSource> source{};  // Set if a signal took the sample.
};

class Session {
 public:
  // Checks the options, claims the files and opens the log.
  static absl::StatusOr<std::shared_ptr<Session>> Create(ProfileOptions options);
  explicit Session(ProfileOptions options) : options_(std::move(options)) {}

  const ProfileOptions& options() const { return options_; }
  TickLogWriter* log() { return log_.get(); }

  void Begin(CodeIndex& index, Nanoseconds time);
  // Ticks come every `shared_interval`, which is the shortest of any running profile.
  void Observe(const Observation& observation, Nanoseconds shared_interval);
  void Mark(const ObservedThread& thread, const ProfiledVm* vm, MarkerEvent marker);
  void NoteDeopt(const ProfiledVm* vm, const DeoptEvent& deopt);
  // The thread used `span` of CPU time, up to `time`, of which no sample tells. The profile shows
  // it under a frame that says why.
  void Miss(const ObservedThread& thread, DropReason reason, Nanoseconds time, Nanoseconds span,
            Nanoseconds shared_interval);
  // CPU time that was held back for a later tick, and that none will claim. It is not idle time.
  void ObserveLeftover(const ObservedThread& thread, Nanoseconds time, Nanoseconds span,
                       Nanoseconds shared_interval);
  void ForgetThread(ThreadId thread) { threads_.erase(thread); }

  // All that happened before `time` has been delivered.
  void EndBatch(Nanoseconds time);
  Nanoseconds next_deadline() const { return std::min(next_cut_, next_rotation_); }

  Profile Peek(Nanoseconds time);
  // Writes both files as they stand. Unless the process is ending, the profile goes on.
  absl::Status Checkpoint(Nanoseconds time, bool ending);

  struct Outcome {
    Profile profile;
    absl::Status files;
  };
  Outcome Finish(Nanoseconds time);

  void AbandonInForkedChild();

 private:
  struct ThreadAccount {
    std::optional<std::string> announced_name;
    Nanoseconds last_tick{};
    Nanoseconds cpu{};           // Not yet in any tick.
    Nanoseconds waited{};        // Likewise.
    Nanoseconds wall_covered{};  // Ticks stand for as much time as has passed up to here.
  };

  template <typename Deliver>
  void ToSinks(Deliver deliver);
  ThreadAccount& AccountOf(const ObservedThread& thread);
  void EmitTicks(const Observation& observation, ThreadAccount& account, int64_t count,
                 Nanoseconds cpu);
  void CountDropped(ThreadId thread, DropReason reason, Nanoseconds span);
  Address NoteFrame(const char* name);
  RawStack LimitDepth(RawStack stack);

  bool Wants(const ObservedThread& thread) const {
    return !thread.is_guest || options_.all_threads;
  }
  Nanoseconds TakeUnseenCpuTime();

  void BeginPart(Nanoseconds time);
  void CutPart(Nanoseconds time);
  Profile TakeParts(Nanoseconds time);
  absl::Status WriteFiles(const Profile& profile, bool is_last);

  const ProfileOptions options_;
  std::unique_ptr<TickLogWriter> log_;
  std::unique_ptr<RotationThread> rotation_;
  std::optional<OutputPlace> output_;
  std::optional<OutputPlace> log_place_;  // Only for its claim.
  bool has_last_files_ = false;           // Written because the process was ending.
  CodeIndex* index_ = nullptr;
  StreamStart start_;  // Of the part being recorded.
  Nanoseconds began_{};
  // A reading of the process's CPU clock, plus the time since then that is accounted for.
  Nanoseconds cpu_time_seen_{};
  Nanoseconds processing_time_{};  // A reading of the processing thread's.
  std::optional<ProfileRecorder> recorder_;
  // The profile is recorded in consecutive parts, so that the oldest can be dropped.
  std::deque<Profile> parts_;
  Nanoseconds next_cut_ = Nanoseconds::max();
  Nanoseconds next_rotation_ = Nanoseconds::max();
  absl::flat_hash_map<ThreadId, ThreadAccount> threads_;
  std::set<SignalSource> announced_sources_;
  std::set<Address> announced_notes_;
  std::vector<Address> limited_stack_;
};

}  // namespace tickvm
