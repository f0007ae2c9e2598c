// Starts and stops allocation profiles of the VMs in this process: who allocates, and what of it is
// still alive. docs/memory.md explains them.
//
// Every method may be called on any thread at any time, also with script frames on the stack.
// Profiles overlap freely with each other and with CPU profiles. In the child of a fork none is
// running, and the parent's files are left alone.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "tickvm/export.h"
#include "tickvm/profile.h"

namespace tickvm {

class ProfiledVm;

enum class HeapProfileId : uint64_t {};

struct HeapProfileOptions {
  static constexpr uint64_t kMaxInterval = uint64_t{1} << 40;

  std::string title{};
  // The mean number of bytes from one sample to the next. With 1, every allocation is a sample.
  uint64_t interval = 512 << 10;
  // Which bytes the formats that have one value show. The profile itself holds both.
  HeapKind kind = HeapKind::kLive;

  // If set, only this VM's allocations count. It is compared, never followed.
  const ProfiledVm* only_vm = nullptr;
  bool outer_frames = true;  // Show the host's C++ frames that called into the VM.
  // Without this, the profile needs no C++ frames at all, and so no symbols. Host functions keep
  // their names. It may still show the frames that another running profile needs.
  bool native_frames = true;
  // Once a VM reaches its heap's limit, the profile stays as it was then. Otherwise it goes on, and
  // what only the failed call held is soon found dead.
  bool freeze_at_heap_limit = false;

  // If nonzero, `on_rotation` gets what was allocated in each such period, and all that is alive at
  // its end. It runs on a thread of the profiler's, and must not stop this profile.
  Nanoseconds rotation_period{};
  std::function<void(Profile)> on_rotation{};

  // These three are as in ProfileOptions.
  std::string output_path{};
  SaveOptions save{};
  bool save_on_fatal_signal = false;
};

class HeapProfiler {
 public:
  HeapProfiler();
  HeapProfiler(const HeapProfiler&) = delete;
  HeapProfiler& operator=(const HeapProfiler&) = delete;
  // Stops what is still running, as Stop does. Errors go to standard error.
  ~HeapProfiler();

  absl::StatusOr<HeapProfileId> Start(HeapProfileOptions options = {});

  // Neither of these collects, so "alive" is as of the VM's latest collections. For what is alive
  // now, call Vm::CollectGarbage() first.

  // Fails if the file cannot be written.
  absl::StatusOr<Profile> Stop(HeapProfileId id);
  // What a running profile holds so far. It goes on running.
  absl::StatusOr<Profile> Peek(HeapProfileId id);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickvm
