// The command line of `tickvm`.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace tickvm::shell {

// Node's, for a command line that makes no sense.
inline constexpr int kUsageExitStatus = 9;

struct ProfilingOptions {
  // What every kind of profile shares.
  ProfileOptions sampling{.outer_frames = false};

  bool cpu_profile = false;
  std::string directory;
  std::string name;
  Nanoseconds cpu_profile_interval = sampling.interval;

  bool tick_log = false;
  std::string log_path;
  Nanoseconds tick_log_interval = sampling.interval;

  bool perf_jit_dump = false;
  std::optional<std::string> server_address;
  std::vector<std::string> server_allowed_hosts;
};

struct Options {
  std::string script;
  std::vector<std::string> script_arguments;
  bool is_module = false;
  bool is_classic_script = false;
  VmOptions vm;
  ProfilingOptions profiling;
};

// The options, or the status to exit with once the help, the version or a complaint is printed.
std::variant<Options, int> ParseOptions(std::vector<std::string> arguments);

}  // namespace tickvm::shell
