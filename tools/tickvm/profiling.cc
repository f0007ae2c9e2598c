#include "tools/tickvm/profiling.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <iterator>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "platform/signals.h"
#include "profiler/signal/handler.h"
#include "tickvm/console_profile.h"
#include "tickvm/status_macros.h"
#include "tickvm/top_level_variables.h"
#include "tools/tickvm/common/io.h"

namespace shell {
namespace {

const char* ExtensionOf(ProfileFormat format) {
  switch (format) {
    case ProfileFormat::kPprof:
      return "pprof";
    case ProfileFormat::kFirefox:
      return "firefox.json";
    case ProfileFormat::kFolded:
      return "folded";
    case ProfileFormat::kHtml:
      return "html";
    case ProfileFormat::kHeapProfile:
      return "heapprofile";
    case ProfileFormat::kCpuProfile:
      break;
  }
  return "cpuprofile";
}

// Node's: CPU.<date>.<time>.<pid>.<thread>.<sequence>.cpuprofile, or the same with Heap.
std::string DefaultProfileName(int sequence, ProfileFormat format) {
  const time_t now = std::time(nullptr);
  tm local{};
  char stamp[32];
  std::strftime(stamp, sizeof(stamp), "%Y%m%d.%H%M%S", localtime_r(&now, &local));
  return absl::StrFormat("%s.%s.%d.0.%03d.%s",
                         format == ProfileFormat::kHeapProfile ? "Heap" : "CPU", stamp, getpid(),
                         sequence, ExtensionOf(format));
}

std::string ExpandProcessId(const std::string& name) {
  return absl::StrReplaceAll(name, {{"${pid}", absl::StrCat(getpid())}});
}

// A typing slip such as `--logfile app.js` must not cost the user their program.
absl::Status CheckIsNotScript(const std::string& output, const std::string& script) {
  std::error_code missing;
  if (!std::filesystem::equivalent(output, script, missing)) return absl::OkStatus();
  return absl::InvalidArgumentError("cannot write " + output + ": it is the script");
}

absl::Status MakeOutputDirectory(const std::string& directory) {
  std::error_code error;
  if (!directory.empty()) std::filesystem::create_directories(directory, error);
  if (!error) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot make the directory ", directory, ": ", error.message()));
}

// As in Node, any name will do. But `--cpu-prof-name=app.svg` was meant to get something else.
void WarnOfUnknownEnding(const std::filesystem::path& path, ProfileFormat usual) {
  const std::filesystem::path ending = (path.extension() == ".gz" ? path.stem() : path).extension();
  if (ending.empty() || ending == ".json" || ProfileFormatOfPath(path.native())) return;
  Report(absl::StrCat("no format has the ending ", ending.native(), ", so ",
                      path.filename().native(), " will hold the JSON of a .", ExtensionOf(usual)));
}

void ReportDroppedTicks(const Profile& profile) {
  const uint64_t dropped = profile.info().dropped_ticks;
  if (dropped != 0) Report(absl::StrCat(dropped, " ticks were dropped"));
}

}  // namespace

Profiling::Profiling(ProfilingOptions options) : options_(std::move(options)) {
  options_.sampling.save.warnings = &warnings_;
}

absl::Status Profiling::Start(Vm& vm, const std::string& script) {
  TICKVM_TRY(CheckIsNotScript(options_.log_path, script));
  TICKVM_TRY(CheckIsNotScript(std::filesystem::path(options_.directory) / options_.name, script));
  // Whoever started the command may have left the signal blocked.
  platform::UnblockSignal(signal_safe::kTickSignal);
  TICKVM_TRY(InstallConsoleProfile(
      vm, profiler_,
      {.profile = options_.sampling,
       .on_end =
           [this](const std::shared_ptr<const Profile>& profile) {
             ReportConsoleProfile(*profile);
             return absl::OkStatus();
           },
       .on_start = [this](ProfileOptions& options) { GiveConsoleProfileAFile(options); }}));
  if (options_.perf_jit_dump) {
    perf_jit_dump_ = TICKVM_TRY(PerfJitDump::Start(".", options_.sampling.save.source_maps));
  }
  vm_ = &vm;
  if (options_.heap_profile || options_.server_address) TICKVM_TRY(StartHeapProfile(script));
  if (options_.server_address) TICKVM_TRY(StartServer(script));
  if (options_.tick_log) TICKVM_TRY(StartTickLog(vm));
  if (options_.cpu_profile) TICKVM_TRY(StartCpuProfile());
  return absl::OkStatus();
}

std::string Profiling::NextProfilePath(std::string name) {
  if (name.empty()) {
    name = DefaultProfileName(++profile_count_,
                              options_.sampling.save.format.value_or(ProfileFormat::kCpuProfile));
  }
  return std::filesystem::path(options_.directory) / ExpandProcessId(name);
}

absl::Status Profiling::StartCpuProfile() {
  TICKVM_TRY(MakeOutputDirectory(options_.directory));
  ProfileOptions options = options_.sampling;
  options.interval = options_.cpu_profile_interval;
  options.output_path = NextProfilePath(options_.name);
  if (!options.save.format) WarnOfUnknownEnding(options.output_path, ProfileFormat::kCpuProfile);
  options.save_on_fatal_signal = true;
  running_.push_back(TICKVM_TRY(profiler_->Start(std::move(options))));
  return absl::OkStatus();
}

absl::Status Profiling::StartHeapProfile(const std::string& script) {
  HeapProfileOptions options = options_.heap;
  // The command's own C++ is part of the VM to its user, and is costly to unwind and to name.
  options.native_frames = options_.sampling.vm_frames;
  if (options_.heap_profile) {
    TICKVM_TRY(MakeOutputDirectory(options_.heap_directory));
    const std::string name = options_.heap_name.empty()
                                 ? DefaultProfileName(1, ProfileFormat::kHeapProfile)
                                 : ExpandProcessId(options_.heap_name);
    options.output_path = std::filesystem::path(options_.heap_directory) / name;
    TICKVM_TRY(CheckIsNotScript(options.output_path, script));
    WarnOfUnknownEnding(options.output_path, ProfileFormat::kHeapProfile);
    options.save = {.source_maps = options_.sampling.save.source_maps, .warnings = &warnings_};
    options.save_on_fatal_signal = options.freeze_at_heap_limit = true;
  }
  heap_profile_ = TICKVM_TRY(heap_profiler_.Start(std::move(options)));
  return absl::OkStatus();
}

absl::Status Profiling::StopHeapProfile() {
  // The script is over, and only a collection can tell what it left alive.
  if (options_.heap_profile) {
    HoldTopLevelVariables(*vm_);
    vm_->CollectGarbage();
  }
  return heap_profiler_.Stop(*std::exchange(heap_profile_, std::nullopt)).status();
}

absl::Status Profiling::StartTickLog(const Vm& vm) {
  ProfileOptions options = options_.sampling;
  options.interval = options_.tick_log_interval;
  options.log_path = options_.log_path.empty()
                         ? absl::StrFormat("isolate-%p-%d-v8.log", &vm, getpid())
                         : ExpandProcessId(options_.log_path);
  options.keep_samples = false;
  options.save_on_fatal_signal = true;
  running_.push_back(TICKVM_TRY(profiler_->Start(std::move(options))));
  return absl::OkStatus();
}

absl::Status Profiling::StartServer(const std::string& script) {
  ServerOptions options = TICKVM_TRY(ParseServerAddress(*options_.server_address));
  options.title = script;
  options.take_heap_snapshot = take_snapshot_;
  options.allowed_hosts = options_.server_allowed_hosts;
  options.profile = options_.sampling;
  options.allocations = [this, id = *heap_profile_] { return heap_profiler_.Peek(id); };
  server_ = TICKVM_TRY(ProfileServer::Start(std::move(options)));
  // Tools that start Node look for these words.
  return WriteStream(Stream::kError,
                     absl::StrCat("Debugger listening on ", server_->websocket_url(),
                                  "\nProfiles for pprof are at ", server_->pprof_url(), "\n"));
}

// With its file settled from the start, it is saved however the run ends.
void Profiling::GiveConsoleProfileAFile(ProfileOptions& options) {
  std::error_code reported_by_start;
  std::filesystem::create_directories(options_.directory, reported_by_start);
  options.output_path = NextProfilePath("");
  options.save_on_fatal_signal = true;
  console_profiles_.push_back({options.title, options.output_path});
}

void Profiling::ReportConsoleProfile(const Profile& profile) {
  const auto latest =
      std::find_if(console_profiles_.rbegin(), console_profiles_.rend(),
                   [&](const auto& one) { return one.title == profile.info().title; });
  Report("console.profile wrote " + latest->path);
  console_profiles_.erase(std::prev(latest.base()));
  ReportDroppedTicks(profile);
}

bool Profiling::Finish() {
  std::vector<absl::Status> outcomes;
  for (const ProfileId id : std::exchange(running_, {})) {
    const absl::StatusOr<std::shared_ptr<const Profile>> profile = profiler_->Stop(id);
    outcomes.push_back(profile.status());
    if (profile.ok()) ReportDroppedTicks(**profile);
  }
  // What still runs is from a `console.profile` that the script did not end.
  while (const std::optional<ProfileId> id = profiler_->FindRunning()) {
    const absl::StatusOr<std::shared_ptr<const Profile>> profile = profiler_->Stop(*id);
    outcomes.push_back(profile.status());
    if (profile.ok()) ReportConsoleProfile(**profile);
  }
  if (perf_jit_dump_) outcomes.push_back(perf_jit_dump_->Finish());
  server_.reset();
  if (heap_profile_) outcomes.push_back(StopHeapProfile());
  for (const std::string& warning : warnings_) Report(warning);
  std::erase(outcomes, absl::OkStatus());
  for (const absl::Status& failure : outcomes) Report(failure);
  return outcomes.empty();
}

}  // namespace shell
