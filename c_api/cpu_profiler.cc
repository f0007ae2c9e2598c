// Starting and stopping CPU profiles, and annotating them.
#include "tickvm/cpu_profiler.h"

#include <memory>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "c_api/profile.h"
#include "c_api/running_profile.h"
#include "tickvm/annotations.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"

struct tickvm_cpu_profiler {
  tickvm::CpuProfiler profiler;
  tickvm::ProfileId id{};
};

namespace tickvm::c_api {
namespace {

absl::StatusOr<ProfileOptions> ProfileOptionsFrom(const tickvm_cpu_options& given) {
  ProfileOptions options = TICKVM_TRY(SharedOptionsFrom<ProfileOptions>(given));
  if (given.interval_seconds != 0)
    options.interval = TICKVM_TRY(DurationOf(given.interval_seconds));
  if (given.wall_clock) options.clock = SampleClock::kWall;
  options.native_lines = !given.no_native_lines;
  options.log_path = TextAt(given.log_path);
  options.keep_last = TICKVM_TRY(DurationOf(given.keep_last_seconds));
  return options;
}

}  // namespace

extern "C" {

tickvm_cpu_profiler* tickvm_cpu_profiler_start(const tickvm_cpu_options* options) {
  return StartRunning<tickvm_cpu_profiler>(options, ProfileOptionsFrom);
}

tickvm_profile* tickvm_cpu_profiler_peek(tickvm_cpu_profiler* profiler) {
  return PeekAtRunning(profiler);
}

tickvm_status tickvm_cpu_profiler_stop(tickvm_cpu_profiler* profiler, tickvm_profile** profile) {
  if (profile != nullptr) *profile = nullptr;
  return Guard<tickvm_status>([&] {
    const std::unique_ptr<tickvm_cpu_profiler> owned(&Require(profiler));
    absl::Status outcome = owned->profiler.Stop(owned->id).status();
    std::shared_ptr<const Profile> finished = owned->profiler.Find(owned->id);
    if (profile != nullptr && finished != nullptr)
      *profile = new tickvm_profile{std::move(finished)};
    return outcome;
  });
}

void tickvm_with_label(const char* key, const char* value, void (*body)(void* data), void* data) {
  Guard<void>([&] {
    const ScopedLabel label(TextAt(key), TextAt(value));
    body(data);
  });
}

void tickvm_add_marker(const char* name, const char* detail) {
  Guard<void>([&] { AddMarker(TextAt(name), {.detail = TextAt(detail)}); });
}

void tickvm_register_thread(const char* name) {
  Guard<void>([&] { RegisterThread(TextAt(name)); });
}

}  // extern "C"

}  // namespace tickvm::c_api
