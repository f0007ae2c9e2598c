#include "tickvm/console_profile.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

class ScriptProfiles {
 public:
  ScriptProfiles(std::shared_ptr<CpuProfiler> profiler, ConsoleProfileOptions options)
      : profiler_(std::move(profiler)), options_(std::move(options)) {}

  absl::StatusOr<Value> Start(const HostCall& call) {
    ProfileOptions options = options_.profile;
    options.title = TICKVM_TRY(TitleOf(call));
    if (!options.title.empty() && profiler_->FindRunning(options.title)) return Value();
    if (options_.on_start) options_.on_start(options);
    running_.push_back({options.title, TICKVM_TRY(profiler_->Start(options))});
    return Value();
  }

  absl::StatusOr<Value> End(const HostCall& call) {
    const std::string title = TICKVM_TRY(TitleOf(call));
    const auto latest = std::find_if(running_.rbegin(), running_.rend(), [&](const Running& entry) {
      return title.empty() || entry.title == title;
    });
    if (latest == running_.rend()) return Value();
    const ProfileId id = latest->id;
    running_.erase(std::prev(latest.base()));
    std::shared_ptr<const Profile> profile = TICKVM_TRY(profiler_->Stop(id));
    if (options_.on_end) {
      profiler_->Delete(id);
      TICKVM_TRY(options_.on_end(std::move(profile)));
    }
    return Value();
  }

 private:
  struct Running {
    std::string title;
    ProfileId id;
  };

  static absl::StatusOr<std::string> TitleOf(const HostCall& call) {
    return call[0].IsUndefined() ? std::string() : call.vm().ToString(call[0]);
  }

  std::shared_ptr<CpuProfiler> profiler_;
  ConsoleProfileOptions options_;
  std::vector<Running> running_;
};

}  // namespace

absl::Status InstallConsoleProfile(Vm& vm, std::shared_ptr<CpuProfiler> profiler,
                                   ConsoleProfileOptions options) {
  Value console = TICKVM_TRY(vm.Get(vm.global(), "console"));
  if (console.IsUndefined()) {
    console = vm.NewObject();
    TICKVM_TRY(vm.Set(vm.global(), "console", console));
  }
  const auto profiles = std::make_shared<ScriptProfiles>(std::move(profiler), std::move(options));
  TICKVM_TRY(
      vm.Set(console, "profile",
             vm.NewFunction("console.profile", std::bind_front(&ScriptProfiles::Start, profiles))));
  return vm.Set(
      console, "profileEnd",
      vm.NewFunction("console.profileEnd", std::bind_front(&ScriptProfiles::End, profiles)));
}

}  // namespace tickvm
