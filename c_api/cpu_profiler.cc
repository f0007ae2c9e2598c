// Starting and stopping CPU profiles, and annotating them.
#include "tickvm/cpu_profiler.h"

#include <memory>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "c_api/profile.h"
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
  ProfileOptions options;
  options.title = TextAt(given.title);
  if (given.interval_seconds != 0)
    options.interval = TICKVM_TRY(DurationOf(given.interval_seconds));
  if (given.wall_clock) options.clock = SampleClock::kWall;
  options.outer_frames = !given.no_outer_frames;
  if (given.only_vm != nullptr) options.only_vm = VmOf(given.only_vm).profiled();
  options.output_path = TextAt(given.output_path);
  options.log_path = TextAt(given.log_path);
  options.save_on_fatal_signal = given.save_on_fatal_signal;
  options.keep_last = TICKVM_TRY(DurationOf(given.keep_last_seconds));
  options.rotation_period = TICKVM_TRY(DurationOf(given.rotation_seconds));
  if (given.on_rotation != nullptr) {
    options.on_rotation = [given](Profile profile) {
      given.on_rotation(given.rotation_data, NewProfileHandle(std::move(profile)));
    };
  }
  return options;
}

}  // namespace

extern "C" {

tickvm_cpu_profiler* tickvm_cpu_profiler_start(const tickvm_cpu_options* options) {
  return Guard<tickvm_cpu_profiler*>([&]() -> absl::StatusOr<tickvm_cpu_profiler*> {
    ProfileOptions converted =
        TICKVM_TRY(ProfileOptionsFrom(options != nullptr ? *options : tickvm_cpu_options{}));
    auto running = std::make_unique<tickvm_cpu_profiler>();
    running->id = TICKVM_TRY(running->profiler.Start(std::move(converted)));
    return running.release();
  });
}

tickvm_profile* tickvm_cpu_profiler_peek(tickvm_cpu_profiler* profiler) {
  return Guard<tickvm_profile*>([&] { return Require(profiler).profiler.Peek(profiler->id); },
                                NewProfileHandle);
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
