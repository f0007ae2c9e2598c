// All the profiling that the command line asks for, from before the script until the exit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/heap_profiler.h"
#include "tickvm/perf_jit_dump.h"
#include "tickvm/profile_server.h"
#include "tickvm/vm.h"
#include "tools/tickvm/options.h"

namespace shell {

class Profiling {
 public:
  explicit Profiling(ProfilingOptions options);

  // Before Start(): lets the server give heap snapshots.
  void ServeSnapshots(std::function<absl::StatusOr<std::string>()> take) {
    take_snapshot_ = std::move(take);
  }
  // Fails at once if an output could not be written.
  absl::Status Start(Vm& vm, const std::string& script);
  // Writes the files. Returns false, having said why, if one could not be written.
  bool Finish();

 private:
  struct ConsoleProfile {
    std::string title;
    std::string path;
  };

  absl::Status StartCpuProfile();
  absl::Status StartHeapProfile(const std::string& script);
  absl::Status StopHeapProfile();
  absl::Status StartTickLog(const Vm& vm);
  absl::Status StartServer(const std::string& script);
  void GiveConsoleProfileAFile(ProfileOptions& options);
  void ReportConsoleProfile(const Profile& profile);
  std::string NextProfilePath(std::string name);

  ProfilingOptions options_;
  std::vector<std::string> warnings_;
  std::shared_ptr<CpuProfiler> profiler_ = std::make_shared<CpuProfiler>();
  std::vector<ProfileId> running_;
  std::vector<ConsoleProfile> console_profiles_;  // Those not yet ended.
  Vm* vm_ = nullptr;
  HeapProfiler heap_profiler_;
  std::optional<HeapProfileId> heap_profile_;  // For a file, the server or both.
  std::unique_ptr<PerfJitDump> perf_jit_dump_;
  std::function<absl::StatusOr<std::string>()> take_snapshot_;
  std::unique_ptr<ProfileServer> server_;
  int profile_count_ = 0;
};

}  // namespace shell
