// The command line of `tickvm`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tickvm/cpu_profiler.h"
#include "tickvm/heap_profiler.h"
#include "tickvm/vm.h"
#include "tools/tickvm/common/names.h"

namespace shell {

// Node's, for a command line that makes no sense.
inline constexpr int kUsageExitStatus = 9;

struct ProfilingOptions {
  // What every kind of profile shares.
  // Reading the command's own debug information would cost more than most short scripts do.
  ProfileOptions sampling{.outer_frames = false, .native_lines = false};

  bool cpu_profile = false;
  std::string directory;
  std::string name;
  Nanoseconds cpu_profile_interval = sampling.interval;

  bool heap_profile = false;
  std::string heap_directory;
  std::string heap_name;
  HeapProfileOptions heap;

  bool tick_log = false;
  std::string log_path;
  Nanoseconds tick_log_interval = sampling.interval;

  bool perf_jit_dump = false;
  std::optional<std::string> server_address;
  std::vector<std::string> server_allowed_hosts;
};

struct SnapshotOptions {
  int signal = 0;
  uint32_t near_limit_count = 0;
  bool is_served = false;
};

struct Options {
  std::string script;
  std::optional<std::string> code;  // Of -e or -p, in place of a script.
  bool prints_result = false;
  std::vector<std::string> own_arguments;  // Those before the script.
  std::vector<std::string> script_arguments;
  std::vector<std::string> conditions;
  std::vector<std::string> preloads;
  bool exposes_gc = false;
  bool hides_warnings = false;
  bool is_module = false;
  bool is_classic_script = false;
  VmOptions vm;
  ProfilingOptions profiling;
  SnapshotOptions snapshots;
};

// The options, or the status to exit with once the help, the version or a complaint is printed.
std::variant<Options, int> ParseOptions(std::vector<std::string> arguments);

}  // namespace shell
