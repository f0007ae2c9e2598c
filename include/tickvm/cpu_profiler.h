// Starts and stops profiles of the VMs and registered threads in this process.
//
// Every method may be called on any thread at any time, also with script frames on the stack.
// Profiles overlap freely, within one CpuProfiler or across several. In the child of a fork none
// is running, and the parent's files are left alone.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"
#include "tickvm/signal_source.h"

namespace tickvm {

class ProfiledVm;

enum class ProfileId : uint64_t {};

struct ProfileOptions {
  static constexpr Nanoseconds kMinInterval = std::chrono::microseconds(20);

  std::string title{};
  Nanoseconds interval = std::chrono::milliseconds(1);
  SampleClock clock = SampleClock::kCpu;
  // Running profiles share one, which is a thread if any of them asks for that.
  // Profile::Info::sources tells which did the sampling.
  SignalSource source = SignalSource::kAutomatic;

  // Samples the threads that have not registered, too. Only on the CPU clock.
  bool all_threads = false;
  // If set, only ticks taken inside this VM count. It is compared, never followed.
  const ProfiledVm* only_vm = nullptr;
  bool outer_frames = true;  // Show the host's C++ frames that called into the VM.
  bool vm_frames = false;    // Show the VM's own C++ frames.
  // If nonzero, a deeper stack keeps this many frames, from both ends, around a mark.
  size_t max_depth = 0;

  // If nonzero, the profile holds only this much of the latest past.
  Nanoseconds keep_last{};
  // If nonzero, `on_rotation` gets the profile of each such period, and Stop returns the rest.
  // It runs on a thread of the profiler's while sampling goes on, and must not stop this profile.
  Nanoseconds rotation_period{};
  std::function<void(Profile)> on_rotation{};

  // If set, Stop saves the profile here. Start checks that it can, and that no other profile, in
  // any process, is to be saved here. A later change of directory or root does not move the place.
  std::string output_path{};
  SaveOptions save{};
  // If set, a tick log is written here as the profile runs, at most 100 ms behind.
  std::string log_path{};
  // With false, only the log is written, memory stays flat, and the profile has no samples.
  bool keep_samples = true;
  // Finishes both files if the process crashes, aborts, calls exit or gets a signal such as SIGINT,
  // then lets that take its course. Only this installs handlers besides SIGURG's.
  bool save_on_fatal_signal = false;
  // Gives C++ frames their lines and inlined functions. That reads the debug information of each
  // binary that is sampled, once, and holds it until the last profile stops.
  bool native_lines = true;
};

class CpuProfiler {
 public:
  CpuProfiler();
  CpuProfiler(const CpuProfiler&) = delete;
  CpuProfiler& operator=(const CpuProfiler&) = delete;
  // Stops what is still running, as Stop does. Errors go to standard error.
  ~CpuProfiler();

  // If a profile with this nonempty title is running, returns its id and changes nothing.
  absl::StatusOr<ProfileId> Start(ProfileOptions options = {});

  // If a file cannot be written, that is the result, and Find still has the profile.
  absl::StatusOr<std::shared_ptr<const Profile>> Stop(ProfileId id);

  // What a running profile holds so far. It goes on running.
  absl::StatusOr<Profile> Peek(ProfileId id);

  // The running profile with this title or, for an empty title, the latest one started.
  std::optional<ProfileId> FindRunning(std::string_view title = {}) const;

  // Finished profiles are kept, in order of starting, until they are deleted.
  std::vector<ProfileId> Finished() const;
  std::shared_ptr<const Profile> Find(ProfileId id) const;  // Null if there is none.
  bool Delete(ProfileId id);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickvm
