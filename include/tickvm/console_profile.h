// Lets scripts profile themselves, with `console.profile(title)` and `console.profileEnd(title)`.
#pragma once

#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace tickvm {

struct ConsoleProfileOptions {
  // How to sample. The script gives the title.
  ProfileOptions profile{};
  // If set, it receives each finished profile, and a failure is thrown in the script. If not, the
  // profiler keeps them: see CpuProfiler::Finished.
  std::function<absl::Status(std::shared_ptr<const Profile>)> on_end{};
  // If set, it may change the options of each profile that a script starts, say to give it a file.
  std::function<void(ProfileOptions&)> on_start{};
};

// Adds the two functions to the global `console`, which it makes if there is none. Without a title,
// `profileEnd` ends the latest profile that a script started. Scripts cannot end the host's own.
absl::Status InstallConsoleProfile(Vm& vm, std::shared_ptr<CpuProfiler> profiler,
                                   ConsoleProfileOptions options = {});

}  // namespace tickvm
